//! Which voice a new tone takes.

/// What is known of a voice that is in use.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    pub priority: u8,
    /// The envelope's.
    pub level: i16,
    pub held: bool,
    /// Lower is older.
    pub order: u64,
}

/// What taking a voice would cost. The least is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Free,
    Steal { priority: u8, level: i16, order: u64 },
}

impl Claim {
    /// None if the voice is out of reach for a tone of this priority.
    pub fn on(voice: Option<Occupant>, new_priority: u8) -> Option<Self> {
        match voice {
            None | Some(Occupant { held: false, level: 0, .. }) => Some(Self::Free),
            Some(Occupant { priority, level, order, .. }) => {
                (priority <= new_priority).then_some(Self::Steal { priority, level, order })
            }
        }
    }
}

/// The first of the cheapest, given each voice's claim in order.
pub fn choose_voice(claims: impl Iterator<Item = Option<Claim>>) -> Option<(usize, Claim)> {
    let mut best: Option<(usize, Claim)> = None;
    for (voice, claim) in claims.enumerate() {
        match claim {
            Some(Claim::Free) => return Some((voice, Claim::Free)),
            Some(claim) if best.is_none_or(|(_, least)| claim < least) => {
                best = Some((voice, claim))
            }
            _ => {}
        }
    }
    best
}
