//! Notes on the chip's voices: taking one, keeping its registers true, and giving it back.

use spume_bank::{Modulator, Sound, Tone};
use spume_spu::adpcm::BLOCK_SAMPLES;
use spume_spu::{CdInput, KEY_ON_FRAMES, PITCH_LIMIT, PITCH_UNITY, Phase, RATE_HZ, VOICES};

use super::note::{Note, Release, Role, State};
use super::{CD, Driver};
use crate::cd::Track;
use crate::formulas::{self, Claim, Occupant, choose_voice};

/// The fastest tick of Sony's library. A new voice counts as being at full level for so long, and
/// no note is shorter.
const TICK_FRAMES: u64 = RATE_HZ as u64 / 240;
/// How often vibrato and glide move the pitch.
const MODULATION_FRAMES: u64 = 128;

impl Note {
    pub fn follows_pitch(&self) -> bool {
        matches!(self.tone.sound, Sound::Sample(_))
    }

    /// Whether only its envelope can end it.
    pub fn never_runs_out(&self) -> bool {
        match self.tone.sound {
            Sound::Sample(sample) => self.bank.wave(sample).is_some_and(|wave| wave.loops()),
            Sound::Noise { .. } => true,
            Sound::Stream(_) => false,
        }
    }

    fn as_modulator(&self, Modulator { sample, tuning, follows_key, adsr }: Modulator) -> Self {
        let sound = Sound::Sample(sample);
        let tone = Tone { sound, tuning, adsr, volume: 0, sweeps: [None; 2], ..self.tone };
        Self { tone, role: Role::Modulator { follows_key }, ..self.clone() }
    }
}

impl Driver {
    pub(super) fn start(&mut self, mut note: Note) {
        if let Sound::Stream(index) = note.tone.sound {
            return self.start_stream(index, note);
        }
        let limit = self.voice_limit();
        let modulator = note.tone.modulator.filter(|_| limit > 1 && note.follows_pitch());
        // The chip modulates a voice by the one before it, so a pair has to be neighbours.
        let width = 1 + usize::from(modulator.is_some());
        let mut claims = [Claim::FREE; VOICES];
        for (voice, claim) in claims.iter_mut().enumerate() {
            *claim = Claim::on(self.occupant(voice), note.tone.priority);
        }
        if modulator.is_some() {
            (1..VOICES).for_each(|voice| claims[voice - 1] = claims[voice - 1].max(claims[voice]));
        }
        let chosen = choose_voice(&claims[..=limit - width]);
        if chosen.is_none_or(|first| claims[first] != Claim::FREE) {
            self.counts.stolen_notes = self.counts.stolen_notes.wrapping_add(1);
        }
        let Some(first) = chosen else { return };
        (first..first + width).for_each(|voice| self.silence(voice));

        let pitch = note.pitch(&self.parts[note.part], &self.master, self.now);
        if pitch >= PITCH_LIMIT && note.follows_pitch() {
            let highest = formulas::highest_key(note.bank.bank().pitch_law, note.tone.tuning);
            let count = &mut self.counts.notes_above_limit;
            *count = count.wrapping_add(u32::from(Some(note.key) > highest));
        }
        // The chip swallows a note that ends within its key-on delay, and a sample begins with
        // a silent block.
        let two_blocks =
            2 * BLOCK_SAMPLES as u64 * u64::from(PITCH_UNITY) / u64::from(pitch.max(64));
        note.heard_by = self.now + KEY_ON_FRAMES as u64 + two_blocks.max(TICK_FRAMES);
        if let Some(modulator) = modulator {
            self.key_on(first, note.as_modulator(modulator));
            note.role = Role::Carrier;
        }
        self.key_on(first + width - 1, note);
    }

    /// The CD input plays one stream, so the latest wins.
    fn start_stream(&mut self, index: usize, mut note: Note) {
        let part = &self.parts[note.part];
        note.volume = note.volume_registers(part, &self.master);
        note.heard_by = self.now + TICK_FRAMES;
        self.spu.cd = cd_input(note.volume, part.sends_to_reverb(&note.tone));
        self.drive.play(Track::Stream { bank: note.bank.clone(), index });
        self.notes[CD] = Some(note);
    }

    pub(super) fn voice_limit(&self) -> usize {
        usize::from(self.settings.voice_limit).clamp(1, VOICES)
    }

    #[inline(always)]
    fn occupant(&self, voice: usize) -> Option<Occupant> {
        let note = self.notes[voice].as_ref()?;
        let is_new = self.now - note.start < TICK_FRAMES || note.state == State::Ending;
        let level = if is_new && note.state != State::Released {
            i16::MAX
        } else if self.has_finished(voice) {
            return None;
        } else {
            self.spu.voices[self.heard_voice(voice)].level()
        };
        Some(Occupant {
            priority: note.tone.priority,
            level,
            held: note.is_held(),
            order: note.order,
        })
    }

    fn key_on(&mut self, index: usize, mut note: Note) {
        let (part, voice) = (&self.parts[note.part], &mut self.spu.voices[index]);
        voice.noise = false;
        match note.tone.sound {
            Sound::Sample(sample) => voice.wave = note.bank.wave(sample).cloned(),
            Sound::Noise { clock } => {
                voice.noise = true;
                self.spu.noise_clock =
                    clock.unwrap_or(formulas::noise_clock(note.key, note.tone.tuning)) & 63;
            }
            Sound::Stream(_) => {}
        }
        voice.pitch = note.pitch(part, &self.master, self.now);
        voice.adsr = note.adsr(&self.master);
        voice.modulated = note.role == Role::Carrier;
        voice.to_reverb = part.sends_to_reverb(&note.tone);
        note.start_volume(voice, note.volume_registers(part, &self.master));
        voice.key_on();
        self.notes[index] = Some(note);
        self.due = self.now;
    }

    /// Rewrites the pitch of each note for which `change` is true.
    pub(super) fn update_pitches(&mut self, mut change: impl FnMut(&mut Note) -> bool) {
        for (note, voice) in self.notes.iter_mut().zip(&mut self.spu.voices) {
            if let Some(note) = note
                && change(note)
            {
                let part = &self.parts[note.part];
                voice.pitch = note.pitch(part, &self.master, self.now);
                if note.pitch_moves(part, self.now) {
                    self.due = self.now;
                }
            }
        }
    }

    /// Rewrites the volumes and the reverb switch of each note for which `change` is true.
    pub(super) fn update_volumes(&mut self, mut change: impl FnMut(&mut Note) -> bool) {
        for (index, note) in self.notes.iter_mut().enumerate() {
            let Some(note) = note else { continue };
            if !change(note) {
                continue;
            }
            let part = &self.parts[note.part];
            let (registers, to_reverb) =
                (note.volume_registers(part, &self.master), part.sends_to_reverb(&note.tone));
            if let Some(voice) = self.spu.voices.get_mut(index) {
                note.change_volume(voice, registers);
                voice.to_reverb = to_reverb;
                if note.tone.sweeps != [None; 2] {
                    self.due = self.now;
                }
            } else {
                note.volume = registers;
                self.spu.cd = cd_input(registers, to_reverb);
            }
        }
    }

    pub(super) fn update_envelopes(&mut self) {
        for (note, voice) in self.notes.iter().zip(&mut self.spu.voices) {
            if let Some(note) = note {
                voice.adsr = note.adsr(&self.master);
            }
        }
    }

    pub(super) fn end_where(&mut self, release: Release, is_ended: impl Fn(&Note) -> bool) {
        for index in 0..self.notes.len() {
            if self.notes[index].as_ref().is_some_and(&is_ended) {
                self.end(index, release);
            }
        }
    }

    pub(super) fn end(&mut self, index: usize, release: Release) {
        let Some(note) = &mut self.notes[index] else { return };
        if release > note.release {
            note.release = release;
        }
        if note.state != State::Released && self.now < note.heard_by && note.release != Release::Cut
        {
            note.state = State::Ending;
            self.due = self.due.min(note.heard_by);
            return;
        }
        note.state = State::Released;
        let adsr = note.adsr(&self.master);
        if let Some(voice) = self.spu.voices.get_mut(index) {
            voice.adsr = adsr;
            voice.key_off();
        } else if adsr.release().rate < spume_spu::Adsr::MAX_RELEASE_RATE {
            self.drive.fade_out();
        }
    }

    /// Stops a voice at once, together with its carrier or modulator.
    pub(super) fn silence(&mut self, index: usize) {
        let voices = match self.notes[index].as_ref().map(|note| note.role) {
            None => return,
            Some(Role::Plain) => index..=index,
            Some(Role::Carrier) => index - 1..=index,
            Some(Role::Modulator { .. }) => index..=index + 1,
        };
        for index in voices {
            match self.spu.voices.get_mut(index) {
                Some(voice) => {
                    voice.silence();
                    // The chip would go on sweeping.
                    voice.volume = Default::default();
                }
                None => self.drive.eject(),
            }
            self.notes[index] = None;
        }
    }

    /// Does what is due on this frame, and returns the next frame on which something is.
    pub fn serve(&mut self) -> u64 {
        if self.due > self.now {
            return self.due;
        }
        self.due = u64::MAX;
        let next_move = (self.now / MODULATION_FRAMES + 1) * MODULATION_FRAMES;
        for index in 0..self.notes.len() {
            if self.notes[index].as_ref().is_some_and(|note| note.state == State::Ending) {
                self.end(index, Release::Own);
            }
            let (Some(note), Some(voice)) = (&self.notes[index], self.spu.voices.get_mut(index))
            else {
                continue;
            };
            let part = &self.parts[note.part];
            if note.glide.frames > 0 || part.vibrato_steps() != 0 {
                voice.pitch = note.pitch(part, &self.master, self.now);
                if note.pitch_moves(part, self.now) {
                    self.due = self.due.min(next_move);
                }
            }
            if let Some(frames) = note.stop_sweeps(voice) {
                self.due = self.due.min(self.now + frames);
            }
        }
        self.due
    }

    /// Gives back the voices, and with them the banks, of notes that are over.
    pub fn clear_finished(&mut self) {
        for index in 0..self.notes.len() {
            if self.has_finished(index) {
                self.silence(index);
            }
        }
    }

    /// Whether its note can never be heard again. A modulator lasts as long as its carrier.
    #[inline]
    pub(super) fn has_finished(&self, index: usize) -> bool {
        if index == CD {
            return self.drive.playhead().is_none();
        }
        let voice = &self.spu.voices[self.heard_voice(index)];
        let stays_down = match voice.phase() {
            Phase::Sustain => voice.adsr.sustain_falls(),
            phase => phase == Phase::Release,
        };
        voice.is_idle() || voice.level() == 0 && stays_down
    }

    fn heard_voice(&self, index: usize) -> usize {
        let role = self.notes[index].as_ref().map(|note| note.role);
        index + usize::from(matches!(role, Some(Role::Modulator { .. })))
    }
}

/// The CD's volume registers have one more bit than a voice's.
pub(super) fn cd_input(registers: [u16; 2], to_reverb: bool) -> CdInput {
    CdInput { enabled: true, to_reverb, volume: registers.map(|register| (register << 1) as i16) }
}
