use super::*;

fn lift_floor(game: &Game) -> f64 {
    game.scene.lifts()[0].floor_height()
}

#[test]
fn a_lift_that_is_boarded_takes_the_player_to_its_other_end_and_stays() {
    let mut game = Site::new("008").lift([1, 0], 2.0).play();
    hold(&mut game, FORWARD, 20);
    let track = eye_track(&mut game, STILL, 400);
    assert!(track.is_sorted() && largest_change(&track) < 0.022);
    assert_eq!((feet(&game).z, lift_floor(&game)), (2.0, 2.0));

    hold(&mut game, USE, 1);
    for _ in 0..200 {
        assert_eq!(go(&mut game, STILL, 1).z, lift_floor(&game));
    }
    assert_eq!(lift_floor(&game), 0.0, "the use key sends it back");
}

#[test]
fn a_lift_is_called_from_below_and_from_above() {
    for (site, z) in
        [(Site::new("08").lift([1, 0], 0.0), 0.0), (Site::new("80").lift([1, 0], 2.0), 2.0)]
    {
        let mut game = site.play();
        hold(&mut game, STILL, 200);
        assert_eq!(lift_floor(&game), 2.0 - z);
        hold(&mut game, USE, 200);
        assert_eq!(lift_floor(&game), z);
    }
}

#[test]
fn a_lift_is_not_called_or_boarded_from_the_floor_above_its_shaft() {
    let mut game = Site::new("808").lift([1, 0], 1.0).slab([1, 0], 1.75, 2.0).play();
    hold(&mut game, Input { activate: true, ..FORWARD }, 200);
    assert_eq!((feet(&game).z, lift_floor(&game)), (2.0, 0.0));
}

#[test]
fn a_lift_that_would_crush_its_rider_goes_back() {
    let under_own_ceiling = Site::new("00").lift([1, 0], 2.0).ceiling([1, 0], 2.0);
    let under_a_lintel = Site::new("00").lift([1, 0], 2.0).ceiling([0, 0], 1.0);
    for (site, highest) in [(under_own_ceiling, 1.25), (under_a_lintel, 0.25)] {
        let mut game = site.play();
        hold(&mut game, FORWARD, 12);
        let top = eye_track(&mut game, STILL, 400).into_iter().fold(0.0, f64::max) - 0.5;
        assert!((highest - 0.03..=highest).contains(&top), "{top}");
        assert_eq!(go(&mut game, BACK, 30), DVec3::new(0.25, 0.5, 0.0));
    }
}

#[test]
fn a_ledge_takes_a_player_off_a_lift_that_goes_down() {
    let mut game = Site::new("88").lift([1, 0], 0.0).play();
    hold(&mut game, FORWARD, 12);
    assert_eq!((go(&mut game, STILL, 200).z, lift_floor(&game)), (2.0, 0.0));
}

#[test]
fn a_lift_that_a_program_raises_takes_the_player_along() {
    let mut game = Site::new("0").lift([0, 0], 3.0).play();
    game.scene_mut().set_lift(0, 3.0).unwrap();
    assert_eq!(go(&mut game, STILL, 1).z, 3.0);
}
