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

/// What taking a voice would cost: its priority, then its level, then its order, as one number,
/// which is quick to compare. The least is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim(u64);

impl Claim {
    pub const FREE: Self = Self(0);
    /// The voice's priority is above the new tone's.
    pub const OUT_OF_REACH: Self = Self(u64::MAX);
    const ORDER_BITS: u32 = 39;

    #[inline]
    pub fn on(voice: Option<Occupant>, new_priority: u8) -> Self {
        match voice {
            None | Some(Occupant { held: false, level: 0, .. }) => Self::FREE,
            Some(Occupant { priority, .. }) if priority > new_priority => Self::OUT_OF_REACH,
            Some(Occupant { priority, level, order, .. }) => {
                let rank = (u64::from(priority) + 1) << 16 | u64::from(level as u16);
                Self((rank << Self::ORDER_BITS) | (order % (1 << Self::ORDER_BITS)))
            }
        }
    }
}

/// The first of the cheapest, given each voice's claim in order.
#[inline]
pub fn choose_voice(claims: &[Claim]) -> Option<usize> {
    let least = claims.iter().min().filter(|&&least| least != Claim::OUT_OF_REACH)?;
    claims.iter().position(|claim| claim == least)
}
