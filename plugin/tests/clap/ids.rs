//! Projects find plugins and parameters by id, and store automation as a share of the range. So a
//! line of `ids.txt` must never change. A new parameter adds one.

use std::collections::BTreeSet;

use nice_plug::prelude::*;
use spume_plugin::{Spume, SpumeReverb};

use crate::rig::library;

/// These are stored as a place in a list.
const CHOICES: [&str; 3] = ["reverb_mode", "reverb_model", "echo_sync"];

fn lines<P: ClapPlugin + Vst3Plugin>() -> Vec<String> {
    let name = P::NAME;
    let class = P::VST3_CLASS_ID;
    let mut lines = vec![format!("{name}: CLAP {}, VST3 {}", P::CLAP_ID, class.escape_ascii())];
    let params = P::default().params();
    let mut plugin = library().create(name).unwrap();
    let in_host = plugin.params().unwrap();
    for ((id, param, _), hosted) in params.param_map().into_iter().zip(in_host) {
        #[expect(unsafe_code, reason = "the framework lists parameters only as pointers")]
        // SAFETY: `params` outlives them.
        let [least, middle, most] =
            [0.0, 0.5, 1.0].map(|share| unsafe { param.preview_plain(share) });
        lines.push(format!(
            "{name}: {id} is {}, from {least:.2} by {middle:.2} to {most:.2}",
            hosted.id
        ));
        if CHOICES.contains(&id.as_str()) {
            let text = |index: u32| plugin.text(hosted.id, index.into()).unwrap();
            let names = Vec::from_iter((0..=hosted.max as u32).map(text));
            lines.push(format!("{name}: {id} counts {}", names.join(", ")));
        }
    }
    lines
}

#[test]
fn ids_and_ranges_are_as_projects_know_them() {
    let names: Vec<_> = library().plugins().unwrap().into_iter().map(|(_, name)| name).collect();
    assert_eq!(names, ["Spume", "Spume Reverb"]);

    let now = [lines::<Spume>(), lines::<SpumeReverb>()].concat();
    let now: BTreeSet<&str> = now.iter().map(String::as_str).collect();
    let pinned: BTreeSet<&str> = include_str!("ids.txt").lines().collect();
    let [lost, new] =
        [&pinned - &now, &now - &pinned].map(|lines| Vec::from_iter(lines).join("\n"));
    assert!(lost.is_empty(), "stored projects need these:\n{lost}");
    assert!(new.is_empty(), "add these to ids.txt:\n{new}\n");
}
