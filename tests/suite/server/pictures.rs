//! An author's pictures, on their way to the browser.

use super::*;
use crate::art::{gallery, pictures_in};

fn pictures_for(server: &Served, link: &str) -> Vec<&'static str> {
    pictures_in(&server.link(link).state().to_string())
}

#[test]
fn each_link_is_sent_the_pictures_that_it_may_see_and_each_only_once() {
    let folder = gallery();
    let server = serve_in(&folder, "gallery.scn");
    assert_eq!(pictures_for(&server, "Red"), ["vale", "stranger", "hero", "spy", "traitor"]);
    for link in ["Blue", "spectator"] {
        assert_eq!(pictures_for(&server, link), ["vale", "stranger", "hero"]);
    }
    let red = server.link("Red");
    let (mut events, _) = red.follow().unwrap();
    red.choose_first().json();
    assert_eq!(pictures_in(&events.until(|state| state["turn"] == 2)), [""; 0]);
}

#[test]
fn a_saved_game_opens_with_its_pictures_where_their_files_are_missing() {
    let folder = gallery();
    folder.run("run gallery.scn --bot random --save a.game").succeeds();
    let elsewhere = Folder::new().with("a.game", folder.read("a.game"));
    let server = serve_in(&elsewhere, "gallery.scn --save a.game");
    assert_eq!(pictures_for(&server, "Blue"), ["vale", "stranger", "hero"]);
}
