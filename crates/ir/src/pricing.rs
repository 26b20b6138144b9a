//! How the costs of a movement on a grid become the whole prices that a search adds up.

use crate::*;

/// What `travel` gives where there is no way.
const NO_WAY: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pricing {
    /// Costs, allowances and the result of `travel` are whole numbers, and are their own prices.
    Whole,
    /// All three are fractions.
    Fractional,
}

impl Movement {
    pub fn pricing(&self) -> Pricing {
        if self.cost.ty == Type::Fraction { Pricing::Fractional } else { Pricing::Whole }
    }
}

impl Pricing {
    /// The price of a fractional cost of 1. Every number up to 12 divides it, and so does 16.
    pub const OF_ONE: i64 = 55_440;

    pub fn ty(self) -> Type {
        match self {
            Self::Whole => Type::Int,
            Self::Fractional => Type::Fraction,
        }
    }

    /// The most that a search spends. It also stands for the price of a way that there is not.
    #[inline]
    pub fn limit(self) -> u32 {
        match self {
            Self::Whole => NO_WAY,
            Self::Fractional => 4_000_000_000,
        }
    }

    /// The most that one step is priced at. Twice this fits an `i32`.
    pub fn dearest_step(self) -> i64 {
        self.limit().min(1_000_000_000).into()
    }

    /// The price that an allowance pays. `i64::MAX` stands for no limit in either type.
    #[inline]
    pub fn price_of(self, allowance: i64) -> u32 {
        let price = match self {
            Self::Whole => allowance,
            Self::Fractional => {
                let (numerator, denominator) = Fraction::unpack(allowance).parts();
                numerator * Self::OF_ONE / denominator
            }
        };
        price.clamp(0, self.limit().into()) as u32
    }

    /// The cost of a way with this price, as `travel` gives it.
    #[inline]
    pub fn cost_of(self, price: u32) -> i64 {
        let cost = match self {
            Self::Whole => return price.into(),
            Self::Fractional if price == self.limit() => Fraction::new(NO_WAY.into(), 1),
            Self::Fractional => Fraction::nearest(price.into(), Self::OF_ONE),
        };
        cost.unwrap_or(Fraction::ZERO).pack()
    }
}
