//! A project's saved state, through the real CLAP wrapper.

use spume_host::{Event, Library};

use crate::exercise::assert_finite;

/// `json` is the state without the length that comes before it. Both plugins get it.
pub fn state(json: &[u8]) -> bool {
    let library = Library::linked(&spume_plugin::clap_entry).unwrap();
    let state = [&(json.len() as u64).to_le_bytes(), json].concat();
    let restores = |name: &&str| {
        let mut plugin = library.create(name).unwrap();
        if plugin.load(&state).is_err() {
            return false;
        }
        let mut processor = plugin.activate(44_100, 128).unwrap();
        let (note, input) = ((0, Event::Midi([0x90, 60, 100])), [vec![0.5; 64], vec![-1.0; 64]]);
        let sound = processor.render(128, &[note], &input, &[128]).unwrap();
        plugin.deactivate(processor);
        sound.iter().for_each(|channel| assert_finite(channel));
        let saved = plugin.save().unwrap();
        plugin.load(&saved).expect("Spume reads what it wrote");
        true
    };
    ["Spume", "Spume Reverb"].into_iter().take_while(restores).count() > 0
}
