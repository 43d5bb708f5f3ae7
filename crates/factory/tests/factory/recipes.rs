use spume_factory::Recipes;

const BAR: &str = r#"
    [sounds.bar]
    rate_hz = 8000
    length_ms = 200
    parts = [{ model = "modes", ratios = [[1, 0, 1]] }]

    [[programs]]
    number = 3
    name = "Bar"
    stands_in_for = [4]
    layers = [{ sound = "bar", fade_s = 2 }]
"#;

fn build(text: &str) -> anyhow::Result<spume_bank::Bank> {
    let mut recipes = Recipes::default();
    recipes.add(text)?;
    recipes.build()
}

#[test]
fn a_recipe_saved_on_windows_gives_the_same_bank() {
    let saved = format!("\u{feff}{}", BAR.replace('\n', "\r\n"));
    assert_eq!(build(&saved).unwrap(), build(BAR).unwrap());
}

#[test]
fn a_mistake_is_named() {
    for (right, wrong, message) in [
        ("ratios", "ratio", "unknown field `ratio`"),
        ("fade_s", "fade", "unknown field `fade`"),
        ("sound = \"bar\"", "sound = \"baz\"", "no sound called baz"),
        ("length_ms", "loop_ms", "attack_ms and loop_ms, or else length_ms"),
        ("[[1, 0, 1]]", "[[40, 0, 1]]", "a part is silent"),
        ("[4]", "[3]", "second program for number 3"),
        ("fade_s = 2", "level_db = 20", "too quiet at full volume"),
        ("8000", "0", "rate_hz"),
    ] {
        let error = format!("{:#}", build(&BAR.replace(right, wrong)).map(drop).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}
