//! Routes among terrain that is scattered at random, and so overlaps in every way.

use proptest::prelude::*;
use scn_space::table::*;

use crate::layouts::*;
use crate::paths::{Figure, walls_hit};
use crate::{point_on, seeded};

fn scattered() -> impl Strategy<Value = Layout> {
    let corners = |count| {
        let offsets = prop::collection::vec((0..360i64, INCH..6 * INCH), count);
        (point_on(30, 30), offsets).prop_map(|(centre, mut offsets)| {
            offsets.sort_unstable();
            offsets
                .into_iter()
                .map(|(way, length)| ahead(centre, Degrees(way), Length(length)))
                .collect()
        })
    };
    let shape = prop_oneof![
        corners(2..5).prop_map(Shape::Line),
        corners(3..7).prop_map(Shape::Polygon),
        (point_on(30, 30), 1..5 * INCH)
            .prop_map(|(centre, radius)| Shape::Circle { centre, radius }),
    ];
    let goings = [
        Going::Blocked,
        Going::Blocked,
        Going::Slow(200),
        Going::Slow(9000),
        Going::Toll(Length::inches(1)),
    ];
    prop::collection::vec((shape, prop::sample::select(goings.to_vec())), 1..14).prop_map(
        |features| {
            let is_sound = |shape: &Shape| {
                shape.check().is_ok() && shape.bounds().1.x.min(shape.bounds().1.y) >= 0
            };
            let sound = features.into_iter().filter(|(shape, _)| is_sound(shape));
            sound.fold(Layout::default(), |layout, (shape, going)| layout.with(shape, going))
        },
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn routes_are_sound_and_do_not_depend_on_earlier_ones(
        layout in scattered(),
        to in point_on(30, 30),
        starts in prop::collection::vec(point_on(30, 30), 8),
    ) {
        let mut warm = Figure::on(&layout);
        for from in starts {
            let mut cold = Figure { table: warm.table.clone(), router: Router::new(), ..warm };
            cold.profile = cold.router.profile(&cold.table, &layout.goings, Length(BASE));
            let path = warm.approach(from, to);
            prop_assert_eq!(&path, &cold.approach(from, to));
            if warm.can_stand(from) {
                let steps = warm.advance(&path, i64::MAX).1;
                prop_assert_eq!(steps.last(), path.last());
                prop_assert_eq!(walls_hit(&layout, &steps), Vec::<usize>::new());
                prop_assert!(!warm.can_stand(to) || warm.cost(from, to) == warm.cost(to, from));
            }
        }
    }
}
