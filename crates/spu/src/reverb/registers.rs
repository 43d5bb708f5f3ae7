//! The reverb's 32 registers, under the names that psx-spx gives them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// In address order. A `V` is a signed gain; an `M` or `D` counts units of 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Register {
    DApf1,
    DApf2,
    VIir,
    VComb1,
    VComb2,
    VComb3,
    VComb4,
    VWall,
    VApf1,
    VApf2,
    MLSame,
    MRSame,
    MLComb1,
    MRComb1,
    MLComb2,
    MRComb2,
    DLSame,
    DRSame,
    MLDiff,
    MRDiff,
    MLComb3,
    MRComb3,
    MLComb4,
    MRComb4,
    DLDiff,
    DRDiff,
    MLApf1,
    MRApf1,
    MLApf2,
    MRApf2,
    VLIn,
    VRIn,
}

#[rustfmt::skip]
const NAMES: [(Register, &str, &str); 32] = [
    (Register::DApf1, "dAPF1", "FB_SRC_A"),
    (Register::DApf2, "dAPF2", "FB_SRC_B"),
    (Register::VIir, "vIIR", "IIR_ALPHA"),
    (Register::VComb1, "vCOMB1", "ACC_COEF_A"),
    (Register::VComb2, "vCOMB2", "ACC_COEF_B"),
    (Register::VComb3, "vCOMB3", "ACC_COEF_C"),
    (Register::VComb4, "vCOMB4", "ACC_COEF_D"),
    (Register::VWall, "vWALL", "IIR_COEF"),
    (Register::VApf1, "vAPF1", "FB_ALPHA"),
    (Register::VApf2, "vAPF2", "FB_X"),
    (Register::MLSame, "mLSAME", "IIR_DEST_A0"),
    (Register::MRSame, "mRSAME", "IIR_DEST_A1"),
    (Register::MLComb1, "mLCOMB1", "ACC_SRC_A0"),
    (Register::MRComb1, "mRCOMB1", "ACC_SRC_A1"),
    (Register::MLComb2, "mLCOMB2", "ACC_SRC_B0"),
    (Register::MRComb2, "mRCOMB2", "ACC_SRC_B1"),
    (Register::DLSame, "dLSAME", "IIR_SRC_A0"),
    (Register::DRSame, "dRSAME", "IIR_SRC_A1"),
    (Register::MLDiff, "mLDIFF", "IIR_DEST_B0"),
    (Register::MRDiff, "mRDIFF", "IIR_DEST_B1"),
    (Register::MLComb3, "mLCOMB3", "ACC_SRC_C0"),
    (Register::MRComb3, "mRCOMB3", "ACC_SRC_C1"),
    (Register::MLComb4, "mLCOMB4", "ACC_SRC_D0"),
    (Register::MRComb4, "mRCOMB4", "ACC_SRC_D1"),
    (Register::DLDiff, "dLDIFF", "IIR_SRC_B1"),
    (Register::DRDiff, "dRDIFF", "IIR_SRC_B0"),
    (Register::MLApf1, "mLAPF1", "MIX_DEST_A0"),
    (Register::MRApf1, "mRAPF1", "MIX_DEST_A1"),
    (Register::MLApf2, "mLAPF2", "MIX_DEST_B0"),
    (Register::MRApf2, "mRAPF2", "MIX_DEST_B1"),
    (Register::VLIn, "vLIN", "IN_COEF_L"),
    (Register::VRIn, "vRIN", "IN_COEF_R"),
];

impl Register {
    pub const ALL: [Self; 32] = {
        let mut all = [Self::DApf1; 32];
        let mut index = 0;
        while index < all.len() {
            all[index] = NAMES[index].0;
            index += 1;
        }
        all
    };

    pub const fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Its name in Neill Corlett's notes.
    pub const fn corlett_name(self) -> &'static str {
        NAMES[self as usize].2
    }

    pub const fn is_gain(self) -> bool {
        self.name().as_bytes()[0] == b'v'
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Registers(pub [u16; 32]);

impl Registers {
    /// A gain register's value, where 8000h would be 1.
    #[inline(always)]
    pub const fn gain(&self, register: Register) -> i32 {
        self.0[register as usize] as i16 as i32
    }
}

impl Index<Register> for Registers {
    type Output = u16;

    #[inline(always)]
    fn index(&self, register: Register) -> &u16 {
        &self.0[register as usize]
    }
}

impl IndexMut<Register> for Registers {
    fn index_mut(&mut self, register: Register) -> &mut u16 {
        &mut self.0[register as usize]
    }
}
