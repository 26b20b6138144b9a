//! The world as one reader knows it.

use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::BTreeSet;
use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::Pc;
use scn_bytecode::sides::{Mask, REFEREE, Reader, sides_in};
use scn_ir::*;
use scn_machine::state::{Life, Lists, Namer, Unit, Viewpoint, Visibility, World};
use scn_machine::{Outcome, Runtime, Scratch};
use serde_json::Value;

use crate::codec::Codec;

pub struct KnownState<'a> {
    pub(super) rules: &'a Rules,
    pub(super) world: &'a World,
    pub(super) viewpoint: Viewpoint,
    /// Where the values that are lists are kept.
    pub(super) lists: &'a Lists,
    /// Modifiers and sight are code, which needs a world of its own to run in.
    scratch: OnceCell<Box<RefCell<Scratch>>>,
}

/// What is plain to see of a kind of unit or terrain, even of one that is declared in a secret.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    pub id: KindId,
    pub name: &'a str,
    pub title: &'a str,
    pub look: Option<&'a str>,
}

pub struct KnownSide<'a> {
    pub id: SideId,
    pub name: &'a str,
    pub title: &'a str,
    pub player: &'a str,
    pub colour: Option<&'a str>,
    /// The points that the reader knows of.
    pub score: Fraction,
    /// It is a player with no side of their own.
    pub is_seat: bool,
    pub is_own: bool,
}

#[derive(Clone, Copy)]
pub struct KnownUnit<'a> {
    pub id: i64,
    pub handle: u32,
    /// What it is, or what it is masked as.
    pub kind: Option<Appearance<'a>>,
    pub side: Option<SideId>,
    pub at: i64,
    pub radius: i64,
    pub facing: u16,
    pub visibility: Visibility,
}

impl<'a> KnownState<'a> {
    pub fn of(game: &'a Runtime, reader: Reader) -> Self {
        let (world, lists) = (&game.state.world, &game.state.thread.context.lists);
        Self::new(&game.rules, world, world.viewpoint(reader), lists)
    }

    pub fn new(rules: &'a Rules, world: &'a World, viewpoint: Viewpoint, lists: &'a Lists) -> Self {
        Self { rules, world, viewpoint, lists, scratch: OnceCell::new() }
    }

    /// The program, with what the reader has been let in on so far.
    pub fn program(&self) -> Arc<KnownProgram> {
        if self.is_referee() {
            return self.rules.known_to(Clearance::referee());
        }
        let (program, world, mask) = (&self.rules.program, self.world, self.viewpoint.mask);
        let sides: BTreeSet<_> =
            sides_in(mask).filter(|it| it.index() < program.sides.len()).collect();
        let secrets = (0..program.secrets.len()).map(SecretId::new);
        let rows = (0..program.rules.len()).map(RuleId::new).take_while(|_| world.is_over);
        self.rules.known_to(Clearance {
            is_referee: false,
            secrets: secrets.filter(|&secret| self.knows_secret(secret)).collect(),
            point_rows: rows.filter(|&row| program[row].class == RuleClass::PointsRow).collect(),
            own_kinds: sides.iter().flat_map(|&side| world.kinds_of(side)).collect(),
            seen_cards: self.seen_secret_cards(),
            sides,
        })
    }

    pub fn edition(&self) -> Edition {
        self.rules.program.edition
    }

    pub fn is_referee(&self) -> bool {
        self.viewpoint.mask & REFEREE != 0
    }

    /// Puts values into words.
    pub fn namer(&self) -> Namer<'a> {
        Namer::new(self.rules, self.world, self.viewpoint, self.lists)
    }

    /// A value by name, as it goes into JSON.
    pub fn encode(&self, ty: &Type, value: i64) -> Value {
        match ty.element() {
            Some(element) => self.list(value).iter().map(|&it| self.encode(element, it)).collect(),
            None => Codec { rules: self.rules, viewpoint: Some(self.viewpoint) }
                .encode(self.world, ty, value),
        }
    }

    /// The cell or point that some JSON names.
    pub fn position(&self, value: &Value) -> Option<i64> {
        Codec { rules: self.rules, viewpoint: None }.decode_site(
            self.world,
            self.position_type(),
            value,
        )
    }

    pub fn list(&self, list: i64) -> &'a [i64] {
        self.lists.get(list)
    }

    pub fn turn(&self) -> i64 {
        self.world.turn
    }

    pub fn is_in_setup(&self) -> bool {
        self.world.in_setup
    }

    /// The type of where a unit stands.
    pub fn position_type(&self) -> &'static Type {
        self.world.position_type()
    }

    /// How the game came out, which everyone is told.
    pub fn outcome(&self) -> Option<Outcome<'a>> {
        Outcome::of(self.rules, self.world)
    }

    pub(super) fn knows_secret(&self, secret: SecretId) -> bool {
        self.world.knowers[secret.index()] & self.viewpoint.mask != 0
    }

    pub fn secret_name(&self, secret: SecretId) -> Option<&'a str> {
        self.knows_secret(secret).then(|| self.rules.program[secret].name.as_str())
    }

    /// The class and name of a rule, unless it is part of a secret that the reader does not know.
    pub fn rule(&self, id: RuleId) -> Option<(RuleClass, &'a str)> {
        let rule = &self.rules.program[id];
        self.world.knows_rule(self.rules, self.viewpoint, id).then_some((rule.class, &rule.name))
    }

    /// The title and parameters of a phase, if the reader knows of it.
    pub fn phase(&self, id: PhaseId) -> Option<(&'a str, &'a [Parameter])> {
        let phase = &self.rules.program[id];
        self.rule(phase.rule).map(|_| (phase.title.as_str(), &phase.parameters[..]))
    }

    /// The sides and seats that take part.
    pub fn sides(&self) -> impl Iterator<Item = KnownSide<'a>> {
        let (program, world, mask) = (&*self.rules.program, self.world, self.viewpoint.mask);
        self.rules.parties().map(move |id| KnownSide {
            id,
            name: program.side_name(id),
            title: &program[id].title,
            colour: program[id].colour.as_deref(),
            player: program.side_name(SideId(world.players[id.index()].into())),
            score: world.score(id.index(), mask).unwrap_or(Fraction::ZERO),
            is_seat: program[id].role == SideRole::Seat,
            is_own: mask >> id.0 & 1 == 1,
        })
    }

    pub fn side_name(&self, side: SideId) -> &'a str {
        self.rules.program.side_name(side)
    }

    /// The units in play that the reader sees, by rising handle.
    pub fn units(&self) -> impl Iterator<Item = KnownUnit<'a>> {
        let roster = &self.world.numbering(self.viewpoint).roster;
        roster.iter().filter_map(|&id| self.unit(id.into()))
    }

    pub fn unit(&self, id: i64) -> Option<KnownUnit<'a>> {
        let unit = self.world.units.get(id as usize)?;
        Some(KnownUnit {
            id,
            handle: self.world.handle(self.viewpoint, id)?,
            kind: self.appearance(self.viewpoint.kind_of(self.rules, unit)),
            side: u32::try_from(unit.side).ok().map(SideId),
            at: unit.at,
            radius: unit.radius.into(),
            facing: unit.facing,
            visibility: unit.visibility,
        })
    }

    /// Whether a unit that the reader sees has not been removed.
    pub fn is_in_play(&self, id: i64) -> bool {
        self.unit(id).is_some() && self.world.is_in_play(id)
    }

    /// How a unit looked to the reader when it was as `then`: whether they knew what it is, and
    /// the kind that they took it for. None if they did not see it.
    pub fn looked_like(&self, then: &Unit) -> Option<(bool, i64)> {
        let viewpoint = self.viewpoint;
        viewpoint.sees(then).then(|| (viewpoint.knows(then), viewpoint.kind_of(self.rules, then)))
    }

    /// Whether the reader has known of a unit of this kind.
    pub fn has_met(&self, kind: KindId) -> bool {
        self.world.units.iter().any(|unit| self.viewpoint.knows(unit) && unit.kind == kind)
    }

    pub(super) fn appearance(&self, kind: i64) -> Option<Appearance<'a>> {
        let (program, id) = (&self.rules.program, KindId(kind as u32));
        let Kind { rule, title, look, .. } = program.kinds.get(kind as usize)?;
        Some(Appearance { id, name: program.name(*rule), title, look: look.as_deref() })
    }

    /// The fields of the game or of a side that the reader knows, each with its type.
    pub fn fields(&self, of: Owner, owner: i64) -> impl Iterator<Item = (FieldId, &'a Type)> {
        let stored = self.rules.layout.stored(of).map(|(id, ..)| id);
        stored
            .filter(move |&id| self.knows_field(id, owner))
            .map(|id| (id, &self.rules.program[id].ty))
    }

    /// The same for a unit or a place that looks to be of this kind.
    pub fn fields_of(&self, kind: Appearance<'_>, owner: i64) -> impl Iterator<Item = FieldId> {
        let fields = self.rules.program[kind.id].values.iter().map(|(id, _)| *id);
        fields.filter(move |&id| self.knows_field(id, owner))
    }

    fn knows_field(&self, id: FieldId, owner: i64) -> bool {
        self.world.knows_field(self.rules, self.viewpoint, id, owner).unwrap_or(false)
    }

    /// The name and value of a field, with the modifiers that the reader knows.
    pub fn field(&self, id: FieldId, owner: i64) -> Option<(&'a str, Value)> {
        let (rules, world, viewpoint) = (self.rules, self.world, self.viewpoint);
        let field = Some(&rules.program[id]).filter(|_| self.knows_field(id, owner))?;
        let value = match field.ty.element() {
            Some(element) => {
                let items = world.read_list(rules, viewpoint, id, owner).ok()?;
                items.map(|item| self.encode(element, item)).collect()
            }
            None => {
                let modified = rules.code.entries.modified[id.index()];
                let modified = modified.and_then(|routine| self.ask(routine, [owner]));
                self.encode(&field.ty, modified.or(world.read(rules, viewpoint, id, owner).ok())?)
            }
        };
        Some((rules.program.name(field.rule), value))
    }

    /// What a definition gives, from what the reader knows; none if it has a fault.
    pub fn evaluate<const N: usize>(&self, id: FunctionId, arguments: [i64; N]) -> Option<i64> {
        self.rule(self.rules.program[id].rule)?;
        self.ask(self.rules.code.entries.functions[id.index()], arguments)
    }

    /// What `sees` says of two cells or points, by the rules and terrain that the reader knows.
    pub fn is_clear_between(&self, from: i64, to: i64) -> Result<bool, Fault> {
        let is_on_table = self.rules.program.is_on_table();
        let sees = if is_on_table { Builtin::Table(Geometry::Sees) } else { Builtin::Sees };
        Ok(self.scratch().call_builtin(self.rules, sees, [from, to, 0], self.viewpoint)? != 0)
    }

    pub(super) fn ask<const N: usize>(&self, routine: Pc, arguments: [i64; N]) -> Option<i64> {
        self.scratch().ask(self.rules, routine, arguments, self.viewpoint)
    }

    fn scratch(&self) -> RefMut<'_, Scratch> {
        self.scratch.get_or_init(|| Box::new(RefCell::new(Scratch::of(self.world)))).borrow_mut()
    }

    /// Makes `copy` a world to try things out in. It lacks the units that the reader does not see,
    /// has stand-ins for the values that they do not know, and does not say who else knows what.
    pub fn copy_into(&self, copy: &mut World) {
        let (rules, world, viewpoint) = (self.rules, self.world, self.viewpoint);
        let own = |mask: Mask| mask & (viewpoint.mask | REFEREE);
        copy.clone_from(world);
        copy.piles.turn_down(&rules.layout.piles, viewpoint.mask);
        for (id, unit) in world.units.iter().enumerate() {
            let copied = &mut copy.units[id];
            copied.set_visibility(unit.visibility);
            copied.seen |= own(unit.seen);
            copied.known =
                if viewpoint.knows(unit) { copied.known | own(unit.known) } else { REFEREE };
            if !viewpoint.sees(unit) && unit.life != Life::Removed {
                copy.erase(id as i64).ok();
            }
        }
        let counts = [
            (Owner::Game, 1),
            (Owner::Side, world.players.len()),
            (Owner::Unit, world.units.len()),
            (Owner::Place, world.board(rules).map_or(0, |board| board.place_count())),
        ];
        for (of, count) in counts {
            for (id, ..) in rules.layout.stored(of) {
                for owner in (0..count as i64).filter(|&owner| !self.knows_field(id, owner)) {
                    copy.forget(rules, viewpoint, id, owner).ok();
                }
            }
        }
        copy.knowers.iter_mut().for_each(|knowers| *knowers = own(*knowers));
        copy.ledger.retain(|credit, _| credit.audience & viewpoint.mask != 0);
        copy.timers.retain(|timer| timer.audience & viewpoint.mask != 0);
    }
}
