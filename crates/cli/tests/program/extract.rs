use std::sync::Arc;

use spume_bank::native;

use crate::made::{self, only, usual_vh_and_vb};
use crate::shell::Shell;

#[test]
fn a_bank_comes_out_whole_and_as_samples_under_their_own_numbers() {
    let shell = Shell::with(&[("a.vab", &usual_vh_and_vb(7, 1).concat())]);
    shell.spume(&["extract", "a.vab", "-o", "x/y"]);
    shell.spume(&["extract", "a.vab", "-o", "z", "--samples", "vag", "--banks", "vh"]);
    let expected = "a.vab x/y/a-samples/001.wav x/y/a-samples/003.wav x/y/a-samples/004.wav x/y/a.spume \
        z/a-samples/001.vag z/a-samples/003.vag z/a-samples/004.vag z/a.vb z/a.vh";
    assert_eq!(shell.files().join(" "), expected);
}

#[test]
fn nothing_in_the_folder_is_replaced() {
    let shell = Shell::with(&[("a.vag", &made::vag(&made::one_shot(1, 3))), ("A.wav", b"mine")]);
    shell.spume(&["extract", "a.vag", "-o", "."]);
    assert_eq!(shell.files(), ["A.wav", "a (2).wav", "a.vag"]);
}

#[test]
fn names_from_inside_a_file_neither_escape_nor_collide() {
    let mut bank = made::bank(only(&usual_vh_and_vb(7, 1).concat(), "a.vab"));
    bank.samples.iter_mut().for_each(|sample| Arc::make_mut(sample).name = "/../../up".into());
    let shell = Shell::with(&[("a.spume", &native::write(&bank))]);
    shell.spume(&["extract", "a.spume", "-o", "out"]);
    assert_eq!(shell.files().iter().filter(|name| name.starts_with("out/a-samples/00")).count(), 3);
    assert_eq!(shell.files().len(), 5);
}

#[test]
fn a_refusal_leaves_no_folder() {
    let mut bank = made::bank(only(&usual_vh_and_vb(7, 1).concat(), "a.vab"));
    bank.samples = vec![bank.samples[0].clone(); 300];
    let shell = Shell::with(&[("a.spume", &native::write(&bank))]);
    assert!(
        shell
            .refusal(&["extract", "a.spume", "-o", "x/y", "--banks", "vab"])
            .contains("300 samples")
    );
}
