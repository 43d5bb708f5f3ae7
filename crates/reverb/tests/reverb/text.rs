use crate::controller::any_settings;
use proptest::prelude::*;
use spume_reverb::{Mode, Quantity, Register, Settings, Shaping, Table, TableError, TableStyle};

fn pasted(text: &str, onto: &Settings) -> Settings {
    text.parse::<Table>().unwrap_or_else(|error| panic!("{error}\n{text}")).applied_to(onto)
}

#[test]
fn values_show_their_meaning_and_read_back() {
    assert_eq!(Quantity::Gain.show(0xC000), "C000h (-0.500)");
    assert_eq!(Quantity::Time.show(0x01A5), "01A5h (76.4 ms)");
    assert_eq!(Quantity::Base.show(0xF000), "F000h (32.0 KB)");
    for quantity in [Quantity::Gain, Quantity::Time, Quantity::Base] {
        assert!(
            (0..=0xFFFF)
                .step_by(7)
                .all(|value| quantity.parse(&quantity.show(value)) == Some(value))
        );
    }
}

#[test]
fn values_can_be_typed_in_many_ways() {
    for text in [
        "C000h",
        " 0xc000 ",
        "$C000",
        "c000",
        "-16384",
        "49152",
        "-4000h",
        "-0.5",
        "\u{2212}0,5",
        "-50 %",
    ] {
        assert_eq!(Quantity::Gain.parse(text), Some(0xC000), "{text}");
    }
    assert_eq!(Quantity::Gain.parse("1.0"), Some(0x7FFF));
    assert_eq!(
        ["6000", "0139", "100 ms"].map(|text| Quantity::Time.parse(text)),
        [6000, 0x139, 551].map(Some)
    );
    assert_eq!(Quantity::Base.parse("32 KB"), Some(0xF000));
    for text in ["", "h", "65536", "-1", "1.5", "nan ms", "wall"] {
        assert_eq!(Quantity::Time.parse(text), None, "{text}");
    }
}

#[test]
fn tables_paste_as_documents_and_programs_have_them() {
    let words = Mode::Room.registers().0;
    let rows = |word: &dyn Fn(usize, u16) -> String,
                before: &dyn Fn(usize) -> String,
                after: &str|
     -> String {
        let row = |row: usize| {
            before(row)
                + &(8 * row..8 * row + 8).map(|at| word(at, words[at])).collect::<String>()
                + after
        };
        (0..4).map(row).collect()
    };
    let plain = |word: &dyn Fn(usize, u16) -> String| rows(word, &|_| String::new(), "\r\n");
    let names = |row: usize| {
        Register::ALL[8 * row..][..8].iter().map(|r| format!("{} ", r.name())).collect::<String>()
            + "\n"
    };
    let texts = [
        plain(&|_, word| format!("{word:04X} ")),
        plain(&|_, word| format!("{word:04x}\t")).replace("\r\n", "\r"),
        plain(&|_, word| format!("{word:04X}\u{A0}")),
        format!(
            "Room (size=26C0h bytes)\n{}",
            rows(&|_, word| format!("{word:04X}h,"), &names, "\n")
        ),
        format!(
            "Mode 1 Room\n{}",
            rows(
                &|_, word| format!("{word:04X} "),
                &|row| format!("1F801D{:X}0: ", 12 + row),
                "\n"
            )
        ),
        format!(
            "static u16 room[0x20] =\n{{ /* 1, 2\n3 */ {}}};",
            plain(&|_, word| format!("0x{word:04X}u, "))
        ),
        format!(
            "short r[32] = {{{}}};",
            plain(&|_, word| format!("(short){}, ", word as i16)).replace("\r\n", "")
        ),
        format!("const ROOM: [u16; 32] = [\n{}];", plain(&|_, word| format!("{word:#06x}, "))),
        format!("room = [{}]", plain(&|_, word| format!("{word}, "))),
        rows(&|_, word| format!("${word:04X},"), &|_| "  dw ".to_owned(), " ; 8 words\n"),
        plain(&|at, word| format!("0x{word:04X}, // {}\n", Register::ALL[at].name())),
        plain(&|at, word| format!(".{} = 0x{word:X},\n", Register::ALL[at].name())),
        plain(&|at, word| format!("\"{}\": {word}, ", Register::ALL[at].corlett_name())),
        plain(&|at, word| {
            format!(
                "| {:X}h | {} | {word:04X}h |\n",
                0x1F80_1DC0 + 2 * at,
                Register::ALL[at].name()
            )
        }),
    ];
    let onto = Settings {
        shaping: Shaping { size: 2.0, ..Shaping::NEUTRAL },
        offsets: [5; 32],
        ..Settings::default()
    };
    for text in texts {
        assert_eq!(pasted(&text, &onto), Settings::of(Mode::Room), "{text}");
    }
}

#[test]
fn a_few_named_values_change_only_themselves() {
    let onto = Settings {
        shaping: Shaping { size: 2.0, ..Shaping::NEUTRAL },
        depth: 100,
        ..Settings::default()
    };
    let settings = pasted("vwall = A000h\nvROUT -5\nmBASE FF00h", &onto);
    let mut registers = onto.registers();
    registers[Register::VWall] = 0xA000;
    assert_eq!(
        (settings.registers(), settings.out_volume(), settings.base),
        (registers, [100, -5], 0xFF00)
    );
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    let rows = TableStyle::Rows.write(&Settings::default());
    let error = |text: &str| text.parse::<Table>().unwrap_err();
    assert_eq!(error("hello"), TableError::Count(0));
    assert_eq!(error(&rows.replace("01A5h,", "")), TableError::Count(31));
    assert_eq!(error(&rows.repeat(2)), TableError::Count(64));
    assert_eq!(
        error(&rows.replace("5C00h", "5COOh")),
        TableError::Value { line: 3, word: "5COOh".to_owned() }
    );
    assert_eq!(error("vWALL 70000"), TableError::Value { line: 1, word: "70000".to_owned() });
    assert_eq!(
        error("vWALL 1\nIIR_COEF 2"),
        TableError::Twice { line: 2, name: "IIR_COEF".to_owned() }
    );
    assert_eq!(error(&"0 ".repeat(40_000)), TableError::TooLong);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn what_is_copied_pastes_back(settings in any_settings(), onto in any_settings()) {
        for style in [TableStyle::Named, TableStyle::Rows, TableStyle::CArray] {
            let back = pasted(&style.write(&Settings { base: 0, ..settings }), &onto);
            prop_assert_eq!((back.registers(), back.base, back.depth), (settings.registers(), 0, onto.depth));
        }
    }

    #[test]
    fn no_text_panics(text in "([0-9A-Fxh ,;:=(){}/*#$\n-]|vWALL|mBASE|\\PC){0,80}") {
        let _ = (text.parse::<Table>(), Quantity::Gain.parse(&text));
    }
}
