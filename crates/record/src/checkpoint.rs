//! The world between two turns, by names. No code is running then, so no frame need be kept.

use std::collections::BTreeMap;

use scn_diagnostic::Span;
use scn_ir::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use scn_bytecode::Rules;
use scn_bytecode::sides::{EVERYONE, Mask, REFEREE};
use scn_knowledge::codec::Codec;
use scn_machine::state::{self, Credit, Life, Viewpoint, Visibility, World};

use crate::saved_piles::SavedPiles;

/// Rules and timers go by their place in the sources, and units by their order of creation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    turn: i64,
    decisions: u32,
    map: Value,
    variables: Values,
    sides: BTreeMap<String, SavedSide>,
    /// Only the places that have changed.
    places: BTreeMap<String, Values>,
    units: Vec<SavedUnit>,
    /// The referee's first. Each is the last handle dealt, and the handle of each unit.
    handles: Vec<(u32, Vec<u32>)>,
    secrets: BTreeMap<String, Sides>,
    timers: Vec<SavedTimer>,
    /// Side, rule, who knows, and points.
    points: Vec<(Value, Span, Sides, Value)>,
    /// By the index of some of those points: the seat that scored them and has since changed sides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kept_by: Vec<(usize, Value)>,
    spent: Vec<Span>,
    #[serde(default, skip_serializing_if = "SavedPiles::is_empty")]
    cards: SavedPiles,
}

/// By field: its value where that has changed, and as `name?` who knows it where that has.
type Values = BTreeMap<String, Value>;

/// None means everyone.
type Sides = Option<Vec<String>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSide {
    player: Value,
    goes_by: Value,
    fields: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedUnit {
    kind: Value,
    side: Value,
    place: Value,
    facing: u16,
    removed: bool,
    visibility: Visibility,
    seen_by: Sides,
    known_to: Sides,
    fields: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTimer {
    rule: Span,
    due: i64,
    owner: Value,
    audience: Sides,
    values: Vec<Value>,
}

impl Checkpoint {
    pub fn take(rules: &Rules, world: &World) -> Self {
        let (program, codec) = (&*rules.program, Codec { rules, viewpoint: None });
        let encode = |ty: Type, value: i64| codec.encode(world, &ty, value);
        let fresh = fresh_like(rules, world).unwrap_or_else(|| world.clone());
        let changed =
            |owner: Owner, index: usize| changed_values(rules, world, &fresh, owner, index as i64);
        let side = |index: usize| SavedSide {
            player: encode(Type::Side, world.players[index].into()),
            goes_by: encode(Type::Side, world.labels[index].into()),
            fields: changed(Owner::Side, index),
        };
        let unit = |(index, unit): (usize, &state::Unit)| SavedUnit {
            kind: encode(Type::Kind, unit.kind.0.into()),
            side: encode(Type::Side, unit.side.into()),
            place: encode(world.position_type().clone(), unit.at),
            facing: unit.facing,
            removed: unit.life == Life::Removed,
            visibility: unit.visibility,
            seen_by: names(rules, unit.seen),
            known_to: names(rules, unit.known),
            fields: changed(Owner::Unit, index),
        };
        let timer = |timer: &state::Timer| SavedTimer {
            rule: program[program[timer.timer].rule].span,
            due: timer.due,
            owner: encode(Type::Unit, timer.owner),
            audience: names(rules, timer.audience),
            values: program[timer.timer]
                .closure
                .captures
                .iter()
                .zip(&timer.captures)
                .map(|((_, ty), &value)| encode(ty.clone(), value))
                .collect(),
        };
        let credit = |(credit, &points): (&Credit, &i64)| {
            (
                encode(Type::Side, credit.side.0.into()),
                program[credit.rule].span,
                names(rules, credit.audience),
                encode(Type::Fraction, points),
            )
        };
        let places = world.board(rules).into_iter().flat_map(|board| {
            (0..board.place_count()).filter_map(|place| {
                Some((board.name(place as i64)?.to_owned(), changed(Owner::Place, place)))
            })
        });
        Self {
            turn: world.turn,
            decisions: world.decisions,
            map: encode(Type::Map, world.map),
            variables: changed(Owner::Game, 0),
            sides: rules
                .parties()
                .map(|id| (program.side_name(id).to_owned(), side(id.index())))
                .collect(),
            places: places.filter(|(_, values)| !values.is_empty()).collect(),
            units: world.units.iter().enumerate().map(unit).collect(),
            handles: world
                .numberings
                .iter()
                .map(|numbering| (numbering.last_handle, numbering.handles.clone()))
                .collect(),
            secrets: program
                .secrets
                .iter()
                .zip(&world.knowers)
                .map(|(secret, &mask)| (secret.name.clone(), names(rules, mask)))
                .collect(),
            timers: world.timers.iter().map(timer).collect(),
            points: world.ledger.iter().map(credit).collect(),
            kept_by: (world.ledger.keys().enumerate())
                .filter_map(|(index, it)| Some((index, encode(Type::Side, it.kept_by?.0.into()))))
                .collect(),
            spent: world.spent.iter().map(|&rule| program[rule].span).collect(),
            cards: SavedPiles::take(rules, &world.piles),
        }
    }

    /// None if anything in it does not fit these rules.
    pub fn restore(&self, rules: &Rules) -> Option<World> {
        let (program, codec) = (&*rules.program, Codec { rules, viewpoint: None });
        let mut blank = World::new(rules);
        let mut plain = |ty: Type, value: &Value| codec.decode(&mut blank, &ty, value);
        let kinds: Vec<_> = self
            .units
            .iter()
            .map(|unit| plain(Type::Kind, &unit.kind).zip(plain(Type::Side, &unit.side)))
            .collect::<Option<_>>()?;
        let mut world = fresh(rules, plain(Type::Map, &self.map)?, kinds)?;
        (world.turn, world.decisions) = (self.turn.max(0), self.decisions.min(u32::MAX / 2));
        restore_values(rules, &mut world, Owner::Game, 0, &self.variables)?;
        for (name, side) in &self.sides {
            let index = rules.party_named(name).ok()?.index();
            world.players[index] = plain(Type::Side, &side.player)?.try_into().ok()?;
            world.labels[index] = plain(Type::Side, &side.goes_by)?.try_into().ok()?;
            restore_values(rules, &mut world, Owner::Side, index as i64, &side.fields)?;
        }
        for (name, values) in &self.places {
            let place = world.board(rules).ok()?.place_named(name)?;
            restore_values(rules, &mut world, Owner::Place, place, values)?;
        }
        self.restore_units(rules, &mut world)?;
        for (name, sides) in &self.secrets {
            world.knowers[program.secrets.iter().position(|secret| secret.name == *name)?] =
                mask(rules, sides)?;
        }
        for saved in &self.timers {
            let timer = TimerId::new(
                program.timers.iter().position(|timer| program[timer.rule].span == saved.rule)?,
            );
            let types = program[timer].closure.captures.iter().map(|(_, ty)| ty);
            let captures = types
                .zip(&saved.values)
                .map(|(ty, value)| codec.decode(&mut world, ty, value))
                .collect::<Option<_>>()?;
            let (owner, audience) = (
                codec.decode(&mut world, &Type::Unit, &saved.owner)?,
                mask(rules, &saved.audience)?,
            );
            world.timers.push_back(state::Timer {
                timer,
                due: saved.due,
                owner,
                audience,
                captures,
            });
        }
        let rule_at = |span: &Span| {
            program.rules.iter().rposition(|rule| rule.span == *span).map(RuleId::new)
        };
        for (index, (side, rule, audience, points)) in self.points.iter().enumerate() {
            let mut side_named = |name| plain(Type::Side, name)?.try_into().ok().map(SideId);
            let kept_by = match self.kept_by.iter().find(|(kept, _)| *kept == index) {
                Some((_, seat)) => Some(side_named(seat)?),
                None => None,
            };
            let credit = Credit {
                side: side_named(side)?,
                rule: rule_at(rule)?,
                audience: mask(rules, audience)?,
                kept_by,
            };
            world.ledger.insert(credit, plain(Type::Fraction, points)?);
        }
        world.follow_sides(rules);
        world.spent = self.spent.iter().map(rule_at).collect::<Option<_>>()?;
        self.cards.restore(rules, &mut world.piles)?;
        Some(world)
    }

    fn restore_units(&self, rules: &Rules, world: &mut World) -> Option<()> {
        for (index, saved) in self.units.iter().enumerate() {
            let id = index as i64;
            let place = Codec { rules, viewpoint: None }.decode(
                world,
                world.position_type(),
                &saved.place,
            )?;
            world.relocate(id, place).ok()?;
            let unit = &mut world.units[index];
            unit.facing = saved.facing % 360;
            (unit.visibility, unit.seen, unit.known) =
                (saved.visibility, mask(rules, &saved.seen_by)?, mask(rules, &saved.known_to)?);
            restore_values(rules, world, Owner::Unit, id, &saved.fields)?;
            if saved.removed {
                world.erase(id).ok()?;
            }
        }
        for (numbering, (last_handle, handles)) in world.numberings.iter_mut().zip(&self.handles) {
            (handles.len() == self.units.len() && *last_handle < u32::MAX / 2).then_some(())?;
            (numbering.last_handle, numbering.handles) = (*last_handle, handles.clone());
            numbering.roster = (0..handles.len() as u32)
                .filter(|&id| handles[id as usize] > 0 && !self.units[id as usize].removed)
                .collect();
            numbering.roster.sort_by_key(|&id| handles[id as usize]);
        }
        world.update_sight();
        Some(())
    }
}

/// A world with this map and these units, each a kind and a side, all as new and off the map.
fn fresh(rules: &Rules, map: i64, units: impl IntoIterator<Item = (i64, i64)>) -> Option<World> {
    let mut world = World::new(rules);
    if map != NONE {
        world.lay_out(rules, map).ok()?;
    }
    world.units.clear();
    world.store.cells.truncate(rules.layout.units.base);
    world.numberings.fill(state::Numbering::default());
    world.board(rules).into_iter().for_each(|board| world.index_places(board));
    for (kind, side) in units {
        world.create(rules, kind, side, NONE).ok()?;
    }
    Some(world)
}

fn fresh_like(rules: &Rules, world: &World) -> Option<World> {
    fresh(rules, world.map, world.units.iter().map(|unit| (unit.kind.0.into(), unit.side.into())))
}

fn changed_values(rules: &Rules, world: &World, fresh: &World, owner: Owner, index: i64) -> Values {
    let (codec, mut values) = (Codec { rules, viewpoint: None }, Values::new());
    for (id, layout, _) in rules.layout.stored(owner) {
        let (field, Ok(Some(cell))) = (&rules.program[id], world.cell(rules, id, index)) else {
            continue;
        };
        let (name, now, then) = (rules.program.name(field.rule), &world.store, &fresh.store);
        match field.ty.element() {
            Some(element) if now.list(cell) != then.list(cell) => {
                values.insert(
                    name.to_owned(),
                    codec.encode_list(world, element, now.list(cell).iter().copied()),
                );
            }
            None if now.cells[cell] != then.cells[cell] => {
                let value = world.read(rules, Viewpoint::default(), id, index).unwrap_or(NONE);
                values.insert(name.to_owned(), codec.encode(world, &field.ty, value));
            }
            _ => {}
        }
        if layout.secret_to.is_some() && now.cells[cell + 1] != then.cells[cell + 1] {
            values.insert(format!("{name}?"), names(rules, now.cells[cell + 1] as Mask).into());
        }
    }
    values
}

fn restore_values(
    rules: &Rules,
    world: &mut World,
    owner: Owner,
    index: i64,
    values: &Values,
) -> Option<()> {
    let (program, codec) = (&*rules.program, Codec { rules, viewpoint: None });
    for (key, value) in values {
        let name = key.trim_end_matches('?');
        let (id, layout, _) =
            rules.layout.stored(owner).find(|(id, ..)| program.name(program[*id].rule) == name)?;
        let (ty, cell) = (&program[id].ty, world.cell(rules, id, index).ok()??);
        if name != key {
            layout.secret_to?;
            world.store.cells[cell + 1] =
                mask(rules, &serde_json::from_value(value.clone()).ok()?)?.into();
        } else if let Some(element) = ty.element() {
            let items = codec.decode_list(world, element, value)?;
            world.store.set_list(cell, &items);
        } else {
            world.store.cells[cell] = codec.decode(world, ty, value)?;
        }
    }
    Some(())
}

fn names(rules: &Rules, mask: Mask) -> Sides {
    let sides = rules.parties().filter(|side| mask >> side.0 & 1 == 1);
    (mask != EVERYONE).then(|| sides.map(|side| rules.program.side_name(side).to_owned()).collect())
}

fn mask(rules: &Rules, sides: &Sides) -> Option<Mask> {
    let Some(names) = sides else { return Some(EVERYONE) };
    names.iter().try_fold(REFEREE, |mask, name| Some(mask | 1 << rules.party_named(name).ok()?.0))
}
