//! Line of sight, for a ruler.

use scn_ir::{Builtin, Geometry};
use serde_json::Value;

use crate::fault::{Fault, illegal};
use crate::game::Game;
use crate::journal::Journal;
use crate::state::{Reader, Thread};
use crate::values::Codec;
use crate::vm::Machine;

impl Game {
    /// Whether each of some cells, or points on a table, is in sight from one.
    pub fn sees(&mut self, reader: Reader, from: &Value, to: &[Value]) -> Result<Vec<bool>, Fault> {
        let (rules, world) = (&*self.rules, &mut self.state.world);
        let (eyes, ty) = (world.eyes(reader), world.position_type());
        let mut decode = |value: &Value| {
            let position = Codec { rules, eyes: Some(eyes) }.decode(world, ty, value);
            position.filter(|_| !value.is_null()).ok_or_else(|| illegal("that is not on the map"))
        };
        let from = decode(from)?;
        let to = to.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
        let sees = if rules.program.is_on_table() {
            Builtin::Table(Geometry::Sees)
        } else {
            Builtin::Sees
        };
        let mut thread = Thread::default();
        thread.enter(0, [], eyes);
        let (context, journal, caches) =
            (&mut thread.context, &mut Journal::off(), &mut self.caches);
        let mut machine = Machine::new(rules, world, context, journal, caches);
        to.into_iter().map(|to| Ok(machine.builtin(sees, [from, to, 0])? != 0)).collect()
    }
}
