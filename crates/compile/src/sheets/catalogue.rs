//! What the declarations say about kinds, fields and named values, read from their syntax. Rows must
//! become declarations before any name is resolved.

use std::collections::{BTreeMap, HashMap};

use scn_space::grid::DIRECTIONS;
use scn_syntax::ast::{
    Declaration, DeclarationKind as D, Kind, KindClass, Member, Mode, Name, TypeName,
};

use super::names::loosely;

/// More ancestors than this are refused later.
const MOST_ANCESTORS: usize = 100;

#[derive(Default)]
pub struct Catalogue {
    kinds: BTreeMap<String, KindOutline>,
    /// By type: its values. Sides and maps are among them.
    values: HashMap<String, Vec<Named>>,
}

struct KindOutline {
    class: KindClass,
    named: Named,
    parents: Vec<String>,
    fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: TypeName,
}

/// A cell can give either its name or its title.
#[derive(Clone)]
struct Named {
    name: String,
    title: Option<String>,
}

/// The names that a cell can stand for, by each way of writing them, loosely.
pub type Choices = BTreeMap<String, Vec<String>>;

impl Catalogue {
    pub fn new(declarations: &[Declaration]) -> Self {
        let mut catalogue = Self::default();
        let directions = DIRECTIONS.map(|name| Named { name: name.to_owned(), title: None });
        catalogue.values.insert("direction".to_owned(), directions.into());
        for mode in [Mode::New, Mode::Override, Mode::Extend] {
            catalogue.add_all(declarations, mode);
        }
        catalogue
    }

    fn add_all(&mut self, declarations: &[Declaration], mode: Mode) {
        for declaration in declarations {
            let (ty, names, title) = match &declaration.kind {
                D::Secret { rules: inner, .. } | D::Team { sides: inner, .. } => {
                    self.add_all(inner, mode);
                    continue;
                }
                _ if declaration.mode != mode => continue,
                D::Kind(kind) => {
                    if mode == Mode::Override {
                        self.kinds.remove(&kind.name.text);
                    }
                    self.add_kind(kind);
                    continue;
                }
                D::Enum { name, variants } => {
                    let values = self.values.entry(name.text.clone()).or_default();
                    values.extend(variants.iter().map(|it| Named::new(&it.name, &it.title)));
                    continue;
                }
                D::Sides(sides) => ("side", &sides.names[..], &sides.title),
                D::Map(map) => {
                    let regions = map.regions.iter().map(|it| Named::new(&it.name, &it.title));
                    self.values.entry("region".to_owned()).or_default().extend(regions);
                    ("map", std::slice::from_ref(&map.name), &map.title)
                }
                _ => continue,
            };
            let values = self.values.entry(ty.to_owned()).or_default();
            values.extend(names.iter().map(|name| Named::new(name, title)));
        }
    }

    pub fn add_kind(&mut self, kind: &Kind) {
        let outline = self.kinds.entry(kind.name.text.clone()).or_insert_with(|| KindOutline {
            class: kind.class,
            named: Named::new(&kind.name, &kind.title),
            parents: Vec::new(),
            fields: Vec::new(),
        });
        outline.parents.extend(kind.parents.iter().map(|parent| parent.text.clone()));
        outline.fields.extend(kind.members.iter().filter_map(|member| match member {
            Member::Field(it) => Some(Field { name: it.name.text.clone(), ty: it.ty.clone() }),
            _ => None,
        }));
    }

    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().map(String::as_str)
    }

    pub fn class_of(&self, kind: &str) -> Option<KindClass> {
        self.kinds.get(kind).map(|outline| outline.class)
    }

    /// Its own and those that it inherits.
    pub fn fields_of(&self, kind: &str) -> Vec<Field> {
        let lineage = self.lineage(kind).into_iter().filter_map(|name| self.kinds.get(name));
        lineage.flat_map(|outline| outline.fields.clone()).collect()
    }

    /// What a row may inherit from besides its sheet's kind.
    pub fn parents(&self) -> Choices {
        choices(self.kinds.values().map(|outline| &outline.named))
    }

    /// The values of a type, or of its items. None unless they are names that never change.
    pub fn choices(&self, ty: &TypeName) -> Option<Choices> {
        let name = ty.name.text.as_str();
        match self.class_of(name) {
            None if name == "kind" => Some(self.parents()),
            None => self.values.get(name).map(choices),
            Some(KindClass::Unit | KindClass::Trait | KindClass::Terrain) if !ty.kind => None,
            Some(_) => {
                let heirs =
                    self.kinds.iter().filter(|(heir, _)| self.lineage(heir).contains(&name));
                Some(choices(heirs.map(|(_, outline)| &outline.named)))
            }
        }
    }

    fn lineage<'c>(&'c self, kind: &'c str) -> Vec<&'c str> {
        let mut lineage = vec![kind];
        for index in 0..MOST_ANCESTORS {
            let Some(&heir) = lineage.get(index) else { break };
            let parents = self.kinds.get(heir).into_iter().flat_map(|outline| &outline.parents);
            for parent in parents.take(MOST_ANCESTORS) {
                lineage.extend((!lineage.contains(&parent.as_str())).then_some(parent.as_str()));
            }
        }
        lineage
    }
}

impl Named {
    fn new(name: &Name, title: &Option<Name>) -> Self {
        Self { name: name.text.clone(), title: title.as_ref().map(|title| title.text.clone()) }
    }
}

fn choices<'n>(all: impl IntoIterator<Item = &'n Named>) -> Choices {
    let mut choices = Choices::new();
    for Named { name, title } in all {
        for written in [name].into_iter().chain(title) {
            let meanings = choices.entry(loosely(written)).or_default();
            meanings.extend((!meanings.contains(name)).then(|| name.clone()));
        }
    }
    choices
}
