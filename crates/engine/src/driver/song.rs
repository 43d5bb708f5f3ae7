//! A song's parts, and Sony's controllers, which write into the bank.

use spume_bank::Tone;
use spume_bank::song::{Attribute, Dialect, Message, Sony};
use spume_spu::Adsr;

use super::note::Release;
use super::part::Part;
use super::reverb::Override;
use super::{Driver, part_index, parts_of};
use crate::loan::Loan;
use crate::{Event, PreparedBank, Source, formulas};

const PROGRAMS: usize = 128;
/// As in a VAB. Only these tones of a program can be changed.
const TONES: usize = 16;

/// The changes that a SEQ has made to its bank, which itself is shared and never changes.
pub(super) struct Edits {
    pub damper: bool,
    programs: Box<[ProgramEdits]>,
    any: bool,
}

#[derive(Clone, Copy, Default)]
struct ProgramEdits {
    volume: Option<u8>,
    bend_semitones: Option<u8>,
    tones: [Option<ToneEdits>; TONES],
}

#[derive(Clone, Copy)]
struct ToneEdits {
    priority: u8,
    reverb: bool,
    keys: spume_bank::Span,
    adsr: Adsr,
}

impl Edits {
    pub fn new() -> Self {
        Self { damper: false, programs: vec![ProgramEdits::default(); PROGRAMS].into(), any: false }
    }

    pub fn volume(&self, program: u8) -> Option<u8> {
        self.programs.get(usize::from(program))?.volume
    }

    pub fn tone(&self, program: u8, index: usize, tone: &Tone) -> Tone {
        match self.programs.get(usize::from(program)).and_then(|edits| *edits.tones.get(index)?) {
            Some(ToneEdits { priority, reverb, keys, adsr }) => {
                Tone { priority, reverb, keys, adsr, ..*tone }
            }
            None => *tone,
        }
    }

    fn clear(&mut self) {
        self.damper = false;
        if std::mem::take(&mut self.any) {
            self.programs.fill(ProgramEdits::default());
        }
    }

    fn of(&mut self, program: u8) -> &mut ProgramEdits {
        self.any = true;
        &mut self.programs[usize::from(program) % PROGRAMS]
    }
}

impl ToneEdits {
    fn of(&Tone { priority, reverb, keys, adsr, .. }: &Tone) -> Self {
        Self { priority, reverb, keys, adsr }
    }

    fn set(&mut self, attribute: Attribute, value: u8) {
        match attribute {
            Attribute::Priority => self.priority = value,
            Attribute::Mode => self.reverb = value & 4 != 0,
            Attribute::LowestKey => self.keys.low = value,
            Attribute::HighestKey => self.keys.high = value,
            _ => self.adsr = formulas::edit_envelope(self.adsr, attribute, value),
        }
    }
}

impl Driver {
    pub fn begin_song(&mut self, dialect: Dialect, bank: Loan<PreparedBank>) {
        self.stop_song();
        // The last song's notes would be heard to follow the new one's controllers.
        self.end_where(Release::Cut, |note| parts_of(Source::Song).contains(&note.part));
        self.set_bank(Source::Song, bank);
        self.dialect = dialect;
        self.edits.clear();
        for (channel, part) in (0..).zip(&mut self.parts[parts_of(Source::Song)]) {
            *part = Part::new(dialect.first_program(channel));
        }
    }

    pub fn play(&mut self, message: Message) {
        if let Message::Sony { channel, message } = message {
            self.play_sony(part_index(Source::Song, channel), message);
        } else if let Some(event) = Event::from_message(message) {
            self.handle(Source::Song, event);
        }
    }

    /// Lets its notes ring out, but none for ever.
    pub fn end_song(&mut self) {
        let is_songs = |part: usize| parts_of(Source::Song).contains(&part);
        self.end_where(Release::Own, |note| is_songs(note.part));
        self.end_where(Release::Finite, |note| is_songs(note.part) && note.never_runs_out());
        self.banks[Source::Song as usize] = None;
    }

    pub fn stop_song(&mut self) {
        self.end_where(Release::Finite, |note| parts_of(Source::Song).contains(&note.part));
        self.banks[Source::Song as usize] = None;
        self.reverb_overrides[Source::Song as usize] = Override::default();
        self.reverb_changed = true;
    }

    fn play_sony(&mut self, part: usize, message: Sony) {
        let program = self.sounding_program(part);
        match (message, program) {
            (Sony::Damper(down), _) => self.edits.damper = down,
            (Sony::Reverb(change), _) => self.change_reverb(Source::Song, change),
            (Sony::ProgramVolume(volume), Some(program)) => {
                self.edits.of(program).volume = Some(volume);
                self.update_volumes(|note| {
                    let reached =
                        parts_of(Source::Song).contains(&note.part) && note.program == program;
                    if reached {
                        note.program_volume = volume;
                    }
                    reached
                });
            }
            (Sony::BendRange(semitones), Some(program)) => {
                self.edits.of(program).bend_semitones = Some(semitones);
            }
            (Sony::Bend(value), Some(program)) => {
                let range = self.edits.of(program).bend_semitones;
                self.update_pitches(|note| {
                    let reached = note.part == part && note.program == program;
                    if reached {
                        let down = range.unwrap_or(note.tone.bend_down_semitones);
                        let up = range.unwrap_or(note.tone.bend_up_semitones);
                        note.own_steps = formulas::sony_bend(value, down, up);
                    }
                    reached
                });
            }
            (Sony::Tone { tone: chosen, attribute, value }, Some(program)) => {
                let bank = self.banks[Source::Song as usize].as_ref();
                let tones = bank
                    .and_then(|bank| bank.program(program))
                    .into_iter()
                    .flat_map(|program| &program.tones);
                for ((index, edits), tone) in
                    (0..).zip(&mut self.edits.of(program).tones).zip(tones)
                {
                    if chosen.is_none_or(|chosen| chosen == index) {
                        edits.get_or_insert(ToneEdits::of(tone)).set(attribute, value);
                    }
                }
            }
            (Sony::Bank(_), _) | (_, None) => {}
        }
    }
}
