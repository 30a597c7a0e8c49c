use std::io::Cursor;

use crate::{Folder, common, words};

fn plot(line: &str, name: &str) -> Vec<u8> {
    let (folder, line) = (Folder::new(), format!("plot {line} --size 640x360 -o"));
    common::stdout(&words(&line, &[&folder.path(name)]));
    std::fs::read(folder.path(name)).unwrap()
}

/// The texts in an SVG, and how many of its elements have this tag.
fn contents(line: &str, tag: &str) -> (Vec<String>, usize) {
    let svg = String::from_utf8(plot(line, "picture.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let texts = tagged("text").map(|node| node.text().unwrap_or_default().trim().into());
    (texts.collect(), tagged(tag).count())
}

#[test]
fn pictures_have_titles_axes_and_marks() {
    let (texts, triangles) = contents("officers -n 100", "polygon");
    for text in ["Nim-values of 0.6 (Officers)", "heap", "nim-value", "rare", "common", "100"] {
        assert!(texts.iter().any(|found| found == text), "{text} in {texts:?}");
    }
    let rare = &crate::answer("stats officers -n 100")["rare_heaps"]["count"];
    assert_eq!(*rare, triangles - 1, "one triangle is the legend's");
    assert_eq!(contents("0.16 -n 50000", "image").1, 1);
    assert!(
        contents("0.16 -n 5000 --kind histogram", "rect").0.contains(&"Histogram of 0.16".into())
    );
}

#[test]
fn a_period_shows_as_stripes() {
    let rows_alike = |line| {
        let mut reader = png::Decoder::new(Cursor::new(plot(line, "A.PNG"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        assert_eq!(
            reader.next_frame(&mut pixels).map(|png| (png.width, png.height)).unwrap(),
            (640, 360)
        );
        let row = |y: usize| &pixels[3 * 640 * y..][3 * 140..3 * 480];
        assert!(row(200).chunks(3).any(|pixel| pixel != &row(200)[..3]));
        (200..280).all(|y| row(y) == row(200))
    };
    assert!(rows_alike("kayles -n 1199 --kind wrap"));
    assert!(!rows_alike("kayles -n 1199 --width 13"));
}

#[test]
fn the_smallest_and_oddest_sequences_can_be_drawn() {
    for kind in ["values", "histogram", "wrap"] {
        for game in ["0.0 -n 0", "0.0 -n 5000", "kayles -n 1", "nim -n 100000", "sub:1,3 -n 9"] {
            assert!(contents(&format!("{game} --kind {kind}"), "rect").0.len() > 4);
        }
    }
}

#[test]
fn bad_requests_fail_before_any_work() {
    let folder = Folder::new();
    for (options, name, cause) in [
        ("-n 1e10", "a.jpg", ".png or .svg"),
        ("-n 1e10", "missing/a.png", "folder"),
        ("-n 1e10 --size 10x10", "a.png", "640x360"),
        ("-n 1e10 --width 0", "a.png", "a row holds"),
        ("-n 1e10 --width 9 --kind histogram", "a.png", "--size"),
        ("-n 1e10 --size 6000x6000 --memory 200MB", "a.png", "a PNG of 6000x6000"),
        ("-n 1e5 --size 6000x6000 --memory 50MB", "a.svg", "a drawing of"),
        ("-n 1e18", "a.png", "10^11"),
    ] {
        let line = format!("plot 0.6 {options} -o");
        assert!(
            common::failure(2, &words(&line, &[&folder.path(name)])).contains(cause),
            "{options}"
        );
    }
}

#[test]
fn a_solved_game_is_drawn_from_its_period() {
    for kind in ["values", "histogram", "wrap"] {
        for game in [
            "kayles -n 1e18",
            "sub:1..1e9 -n 1e15",
            "lasker -n 1e11",
            "dawson --from 1e17 -n 100000000000000099",
        ] {
            let texts = contents(&format!("{game} --kind {kind}"), "rect").0;
            assert!(texts.len() > 4 && !texts.concat().contains("mean"), "{texts:?}");
        }
    }
}

#[test]
fn a_picture_has_its_title_range_and_preperiod() {
    let texts = contents("kayles --from 50 -n 200 --title <a>&\u{1}b", "rect").0;
    for text in ["<a>& b", "proved period 12 from heap 71", "heaps 50 to 200;"] {
        assert!(texts.iter().any(|found| found.starts_with(text)), "{text} in {texts:?}");
    }
    let texts = contents("0.06 -n 2^14 --kind phase", "rect").0.concat();
    assert!(texts.contains("heap × 0.157") && texts.contains("not proved"), "{texts}");
}

#[test]
fn a_table_names_its_game_and_is_never_drawn_over() {
    let folder = Folder::new();
    let table = &*folder.path("x.png");
    common::failure(2, &["plot", "0.6", "-n", "9", "--table", table, "-o", table]);
    common::stdout(&["run", "0.6", "-n", "99", "--table", table]);
    assert!(common::failure(2, &["plot", "0.6", "-n", "9", "-o", table]).contains("is a table"));
    assert_eq!(common::json(&["play", "--table", table, "3", "5"])["value"], 2 ^ 1);
    let bfile = folder.write("b.txt", "0, 0, 1, 2, 0, 1");
    assert!(common::stdout(&["verify", "--table", table, "--bfile", &bfile]).contains("Officers"));
}

#[test]
fn the_name_of_an_axis_clears_its_longest_label() {
    let svg = String::from_utf8(plot("nim -n 1e15 --kind histogram", "a.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let is_name = |node: &roxmltree::Node| {
        node.has_tag_name("text") && node.text().is_some_and(|text| text.contains("logarithmic"))
    };
    assert_eq!(document.descendants().find(is_name).unwrap().attribute("x"), Some("12"));
}
