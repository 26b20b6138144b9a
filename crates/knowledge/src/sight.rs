//! Line of sight, for a ruler.

use scn_ir::{Builtin, Geometry};
use serde_json::Value;

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::sides::Reader;
use scn_machine::Runtime;

use crate::codec::Codec;

/// Whether each of some cells, or points on a table, is in sight from one.
pub fn sees(
    game: &mut Runtime,
    reader: Reader,
    from: &Value,
    to: &[Value],
) -> Result<Vec<bool>, Fault> {
    let (rules, world) = (&*game.rules, &mut game.state.world);
    let (viewpoint, ty) = (world.viewpoint(reader), world.position_type());
    let mut decode = |value: &Value| {
        let position = Codec { rules, viewpoint: Some(viewpoint) }.decode(world, ty, value);
        position.filter(|_| !value.is_null()).ok_or_else(|| illegal("that is not on the map"))
    };
    let from = decode(from)?;
    let to = to.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
    let sees =
        if rules.program.is_on_table() { Builtin::Table(Geometry::Sees) } else { Builtin::Sees };
    to.into_iter().map(|to| Ok(game.call_builtin(sees, [from, to, 0], viewpoint)? != 0)).collect()
}
