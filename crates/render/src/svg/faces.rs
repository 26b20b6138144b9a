//! Units by themselves, to be printed and cut out.

use scn_engine::View;

use super::token::{self, Token};
use crate::forces::forces;
use crate::geometry::Xy;

pub struct Face {
    /// Centred on the origin, with a radius of 10.
    pub markup: String,
    /// That of its side.
    pub colour: &'static str,
}

/// Those of a view's units, side by side.
pub fn faces(view: &View) -> Vec<Face> {
    let mut faces = Vec::new();
    for force in &forces(view) {
        for unit in &force.units {
            let token = Token::of_force(force).for_unit(unit).draw(Xy::default(), token::RADIUS);
            faces.push(Face { markup: token::layer([token]).to_string(), colour: force.colour });
        }
    }
    faces
}
