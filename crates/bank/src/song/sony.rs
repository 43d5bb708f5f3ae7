//! What Sony's library makes of a SEQ's controllers. Those that it ignores are dropped.

use spume_spu::reverb::Mode;

use super::controller::*;
use super::{Attribute, CHANNELS, Event, Message, ReverbChange, Sony, index, push};
use crate::Result;

// What [`NRPN_HIGH`] can say besides a tone's number.
const ALL_TONES: u8 = 16;
const LOOP_START: u8 = 20;
const LOOP_END: u8 = 30;

const ENDLESS: u8 = 127;

#[derive(Default)]
pub(super) struct Interpreter {
    events: Vec<Event>,
    tick: u64,
    /// A loop's start, and the end of a counted one, lie after the delta that follows them.
    after_delta: Option<Message>,
    loop_count: u8,
    awaits_count: bool,
    selected: [Selected; CHANNELS],
}

/// The four bytes that choose what the next data entry sets. Each serves once.
#[derive(Clone, Copy, Default)]
struct Selected {
    tone: Option<u8>,
    attribute: Option<u8>,
    rpn: [Option<u8>; 2],
}

impl Interpreter {
    pub fn wait(&mut self, ticks: u32) -> Result<()> {
        self.tick += u64::from(ticks);
        self.after_delta.take().map_or(Ok(()), |message| self.push(message))
    }

    pub fn push(&mut self, message: Message) -> Result<()> {
        push(&mut self.events, self.tick, message)
    }

    pub fn midi(&mut self, bytes: [u8; 3]) -> Result<()> {
        match Message::from_midi(bytes) {
            Some(Message::Controller { channel, number, value }) => {
                self.control(channel, number, value)
            }
            Some(Message::Bend { channel, value }) => {
                self.sony(channel, Sony::Bend((value >> 7) as u8))
            }
            Some(message) => self.push(message),
            None => Ok(()),
        }
    }

    /// The events, and the tick of the end.
    pub fn finish(self) -> (Vec<Event>, u64) {
        (self.events, self.tick)
    }

    fn sony(&mut self, channel: u8, message: Sony) -> Result<()> {
        self.push(Message::Sony { channel, message })
    }

    fn control(&mut self, channel: u8, number: u8, value: u8) -> Result<()> {
        let selected = &mut self.selected[index(channel)];
        match (number, value) {
            (VOLUME | PAN, _) => return self.push(Message::Controller { channel, number, value }),
            (BANK_SELECT, _) => return self.sony(channel, Sony::Bank(value)),
            (EXPRESSION, _) => return self.sony(channel, Sony::ProgramVolume(value)),
            (PEDAL, _) => return self.sony(channel, Sony::Damper(value >= 64)),
            (REVERB, _) => return self.sony(channel, Sony::Reverb(ReverbChange::Depth(value))),
            (RESET_ALL, _) => return self.reset(channel),
            (NRPN_HIGH, LOOP_START) => {
                (self.after_delta, self.awaits_count) = (Some(Message::LoopStart), true)
            }
            (NRPN_HIGH, LOOP_END) => {
                self.awaits_count = false;
                match std::mem::take(&mut self.loop_count) {
                    0 => {}
                    ENDLESS => return self.push(Message::LoopEnd { plays: None }),
                    plays => self.after_delta = Some(Message::LoopEnd { plays: Some(plays) }),
                }
            }
            (DATA_ENTRY | NRPN_LOW, _) if self.awaits_count => {
                (self.loop_count, self.awaits_count) = (value, false)
            }
            (NRPN_HIGH, _) => (selected.tone, self.awaits_count) = (Some(value), false),
            (NRPN_LOW, _) => selected.attribute = Some(value),
            (RPN_HIGH, _) => selected.rpn[0] = Some(value),
            (RPN_LOW, _) => selected.rpn[1] = Some(value),
            (DATA_ENTRY, _) => match std::mem::take(selected) {
                Selected { rpn: [Some(0), Some(0)], .. } => {
                    return self.sony(channel, Sony::BendRange(value));
                }
                Selected {
                    tone: Some(tone @ 0..=ALL_TONES), attribute: Some(attribute), ..
                } => {
                    return self.set_attribute(
                        channel,
                        (tone != ALL_TONES).then_some(tone),
                        attribute,
                        value,
                    );
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn set_attribute(
        &mut self,
        channel: u8,
        tone: Option<u8>,
        number: u8,
        value: u8,
    ) -> Result<()> {
        let attribute = match number {
            0 => Some(Attribute::Priority),
            1 => Some(Attribute::Mode),
            2 => Some(Attribute::LowestKey),
            3 => Some(Attribute::HighestKey),
            4 | 5 => Some(Attribute::AttackRate { exponential: number == 5 }),
            6 => Some(Attribute::DecayRate),
            7 => Some(Attribute::SustainLevel),
            8 | 9 => Some(Attribute::SustainRate { exponential: number == 9 }),
            10 | 11 => Some(Attribute::ReleaseRate { exponential: number == 11 }),
            12 => Some(Attribute::SustainDirection),
            _ => None,
        };
        let reverb = match (number, value) {
            (1, 0 | 4) => Some(ReverbChange::Enabled(value == 4)),
            (15, _) => Mode::ALL.get(usize::from(value)).copied().map(ReverbChange::Mode),
            (16, _) => Some(ReverbChange::Depth(value)),
            (17, _) => Some(ReverbChange::Feedback(value)),
            (18 | 19, _) => Some(ReverbChange::Delay(value)),
            _ => None,
        };
        let messages = [
            attribute.map(|attribute| Sony::Tone { tone, attribute, value }),
            reverb.map(Sony::Reverb),
        ];
        messages.into_iter().flatten().try_for_each(|message| self.sony(channel, message))
    }

    fn reset(&mut self, channel: u8) -> Result<()> {
        self.selected[index(channel)] = Selected::default();
        self.sony(channel, Sony::Reverb(ReverbChange::Enabled(false)))?;
        self.sony(channel, Sony::Damper(false))?;
        self.push(Message::Program { channel, program: channel })?;
        self.push(Message::Controller { channel, number: VOLUME, value: 127 })?;
        self.push(Message::Controller { channel, number: PAN, value: 64 })
    }
}
