//! What a region's opcodes mean on the chip.

use spume_bank::{Loop, Span};

use super::parse::{Region, fault};
use crate::draft::{Level, Zone};
use crate::envelope::Times;
use crate::{Audio, Error, parse_key_name};

/// Players fall by about 78 dB in a stated decay or release time.
const FALL_SHARE: f32 = 60.0 / 78.0;

/// The opcodes that are followed, or that change nothing heard.
const KNOWN: &str = "sample default_path note_offset octave_offset lokey hikey pitch_keycenter lovel hivel \
    pitch_keytrack tune transpose volume group_volume master_volume global_volume amplitude pan offset end loop_mode \
    loop_start loop_end loop_type direction ampeg_attack ampeg_hold ampeg_decay ampeg_sustain ampeg_release group off_by \
    bend_up bend_down loprog hiprog trigger seq_length seq_position lorand hirand sw_last sw_default sw_lokey sw_hikey \
    effect1";
const KNOWN_PREFIXES: [&str; 8] =
    ["set_cc", "set_hdcc", "label_", "hint_", "locc", "hicc", "on_locc", "on_hicc"];

pub fn is_known(opcode: &str) -> bool {
    KNOWN.split(' ').any(|known| known == opcode)
        || KNOWN_PREFIXES.iter().any(|it| opcode.starts_with(it))
        || opcode.ends_with("_label")
}

/// The part of a file that a region plays, in the file's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    start: usize,
    end: Option<usize>,
    /// With none, it loops if the file has a loop.
    loops: Option<bool>,
    loop_start: Option<usize>,
    loop_end: Option<usize>,
    alternating: bool,
    reversed: bool,
}

impl Cut {
    pub fn of(&self, file: &Audio) -> Audio {
        let mut audio = file.cropped(self.start..self.end.unwrap_or(usize::MAX));
        let stated = file.looped.unwrap_or(Loop::forward(0, file.frames()));
        let looped = Loop {
            start: self.loop_start.unwrap_or(stated.start).saturating_sub(self.start),
            end: self.loop_end.unwrap_or(stated.end).saturating_sub(self.start),
            alternating: self.alternating || stated.alternating,
        };
        let loops = self.loops.unwrap_or(file.looped.is_some() || self.loop_end.is_some());
        let frames = audio.frames();
        audio.looped = looped.within(frames).filter(|_| loops);
        if self.reversed {
            audio.channels.iter_mut().for_each(|channel| channel.reverse());
            audio.looped = audio.looped.map(|it| Loop {
                start: frames - it.end,
                end: frames - it.start,
                ..it
            });
        }
        Audio { root_key: file.root_key, damage: file.damage.clone(), ..audio }
    }
}

impl Region {
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|opcode| opcode.value.to_lowercase())
    }

    fn parsed<T>(
        &self,
        name: &str,
        what: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(opcode) = self.get(name).filter(|opcode| !opcode.value.is_empty()) else {
            return Ok(None);
        };
        let word = opcode.value.split_whitespace().next().unwrap_or_default().replace('−', "-");
        let wrong = || fault(&opcode.place, &format!("{name}={} is not {what}", opcode.value));
        parse(&word).map(Some).ok_or_else(wrong)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Error> {
        self.parsed(name, "a number, such as 12 or -0.5", |text| {
            text.parse().ok().filter(|n: &f64| n.abs() < 1e12)
        })
    }

    fn or(&self, name: &str, default: f64) -> Result<f64, Error> {
        Ok(self.number(name)?.unwrap_or(default))
    }

    pub fn key(&self, name: &str) -> Result<Option<f64>, Error> {
        let number = |text: &str| text.parse().ok().filter(|n: &f64| n.abs() < 1000.0);
        let key = self.parsed(name, "a key, such as 60 or c4", |text| {
            number(text).or(parse_key_name(text).map(f64::from))
        })?;
        let offset = self.or("note_offset", 0.0)? + 12.0 * self.or("octave_offset", 0.0)?;
        Ok(key.map(|key| if key < 0.0 { key } else { key + offset }))
    }

    /// Why it would not sound for a plain note on a player that has just loaded it.
    pub fn reason_to_leave_out(&self, switch: Option<f64>) -> Result<Option<&'static str>, Error> {
        let mut by_controller = false;
        for name in self.names() {
            let Some((side @ ("locc" | "hicc"), number)) = name.split_at_checked(4) else {
                continue;
            };
            let resting = match number {
                "7" => 100.0,
                "10" => 64.0,
                "11" => 127.0,
                _ => 0.0,
            };
            let fine = self.number(&format!("set_hdcc{number}"))?.map(|share| 127.0 * share);
            let value = self.or(&format!("set_cc{number}"), fine.unwrap_or(resting))?;
            by_controller |= self
                .number(name)?
                .is_some_and(|bound| if side == "locc" { value < bound } else { value > bound });
        }
        let reasons = [
            (
                self.text("trigger").is_some_and(|it| it != "attack" && it != "first"),
                "release and legato regions",
            ),
            (
                self.or("seq_position", 1.0)? > 1.0 || self.or("lorand", 0.0)? > 0.0,
                "all but the first of each round robin",
            ),
            (
                self.key("sw_last")?.is_some_and(|key| Some(key) != switch),
                "all but the default key switch",
            ),
            (
                by_controller || self.names().any(|it| it.starts_with("on_locc")),
                "regions that wait for a controller",
            ),
        ];
        Ok(reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1))
    }

    /// Its keys and velocities, unless it has none.
    pub fn spans(&self) -> Result<Option<(Span, Span)>, Error> {
        let span = |low: Option<f64>, high: Option<f64>| {
            let (low, high) = (low.unwrap_or(0.0).max(0.0), high.unwrap_or(127.0).min(127.0));
            (low <= high).then_some(Span { low: low as u8, high: high as u8 })
        };
        let keys = span(self.key("lokey")?, self.key("hikey")?)
            .filter(|_| self.number("end").ok() != Some(Some(-1.0)));
        Ok(keys.zip(span(self.number("lovel")?, self.number("hivel")?)))
    }

    /// One that is chosen by program change takes the highest number that chooses it.
    pub fn program(&self) -> Result<Option<u8>, Error> {
        let (low, high) = (self.or("loprog", 0.0)?, self.or("hiprog", 127.0)?);
        Ok((low > 0.0 || high < 127.0).then_some((high as u8).min(127)))
    }

    pub fn cut(&self) -> Result<Cut, Error> {
        let frame = |name| Ok::<_, Error>(self.number(name)?.map(|frame| frame as usize));
        Ok(Cut {
            start: frame("offset")?.unwrap_or(0),
            end: frame("end")?.filter(|&last| last > 0).map(|last| last + 1),
            loops: self.text("loop_mode").map(|mode| mode.starts_with("loop")),
            loop_start: frame("loop_start")?,
            loop_end: frame("loop_end")?.filter(|&last| last > 0).map(|last| last + 1),
            alternating: self.text("loop_type").is_some_and(|kind| kind == "alternate"),
            reversed: self.text("direction").is_some_and(|direction| direction == "reverse"),
        })
    }

    /// The key that plays its sample as recorded, before any tuning. `stated` is the sample's own.
    pub fn centre_key(&self, stated: Option<f64>) -> Result<f64, Error> {
        let from_sample = self.text("pitch_keycenter").is_some_and(|key| key == "sample");
        Ok(if from_sample { stated } else { self.key("pitch_keycenter")? }.unwrap_or(60.0))
    }

    pub fn raise_semitones(&self) -> Result<f64, Error> {
        Ok(self.or("transpose", 0.0)? + self.or("tune", 0.0)? / 100.0)
    }

    /// Gives `zone`, which has its sound, tuning and keys, the rest.
    pub fn zones(&self, mut zone: Zone, centre_key: f64) -> Result<Vec<(Zone, Level)>, Error> {
        let seconds = |name| Ok::<_, Error>(self.or(name, 0.0)?.max(0.0) as f32);
        let one_shot =
            self.text("loop_mode").is_some_and(|mode| mode == "one_shot") && zone.source.is_some();
        let release_s = (FALL_SHARE * seconds("ampeg_release")?).max(Times::default().release_s);
        let sustain = (self.or("ampeg_sustain", 100.0)? / 100.0).clamp(0.0, 1.0) as f32;
        let times = Times {
            attack_s: seconds("ampeg_attack")?,
            hold_s: seconds("ampeg_hold")?,
            decay_s: FALL_SHARE * seconds("ampeg_decay")?,
            sustain,
            fade_s: None,
            release_s: if one_shot { Times::ONE_SHOT.release_s } else { release_s },
        };
        // The chip's release replaces its decay, so a one-shot that decays goes on doing so.
        let decays_away = one_shot && sustain < 0.5;
        zone.tone.adsr = if decays_away {
            Times { release_s: times.decay_s + 3.0 * times.hold_s, ..times }
        } else {
            times
        }
        .nearest();
        let semitones = |cents: f64| ((cents.abs() / 100.0).round() as u8).min(127);
        zone.tone.bend_up_semitones = semitones(self.or("bend_up", 200.0)?);
        zone.tone.bend_down_semitones = semitones(self.or("bend_down", -200.0)?);

        let mut volume_db = 0.0;
        for name in ["volume", "group_volume", "master_volume", "global_volume"] {
            volume_db += self.or(name, 0.0)?;
        }
        let gain = 10f64.powf(volume_db.min(48.0) / 20.0)
            * self.or("amplitude", 100.0)?.clamp(0.0, 1000.0)
            / 100.0;
        let level = Level { gain, pan: self.or("pan", 0.0)? / 100.0 };
        let scale =
            if zone.source.is_some() { self.or("pitch_keytrack", 100.0)? / 100.0 } else { 1.0 };
        Ok(zone.scaled(scale, centre_key).into_iter().map(|zone| (zone, level)).collect())
    }
}
