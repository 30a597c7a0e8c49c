use crate::{Folder, common, printed, words};

/// The exit code and all the output of checking `text` as a b-file of `game`.
fn check(game: &str, text: &str) -> (i32, String) {
    let folder = Folder::new();
    let line = format!("verify {game} --bfile");
    let ended = common::call(&words(&line, &[&folder.write("b.txt", text)]));
    (ended.code.unwrap(), ended.stdout + &ended.stderr)
}

#[test]
fn files_read_as_they_are_really_saved() {
    let clean = printed("values kayles -n 100 --format bfile --no-header");
    for text in [
        printed("values kayles -n 100 --format bfile"),
        printed("values kayles -n 100 --format csv"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace(' ', "\t").replace('\n', " \n\n  "),
        clean.replace('\n', " # a term\n"),
        clean.trim_end().into(),
    ] {
        let (code, said) = check("kayles", &text);
        assert!(code == 0 && said.contains("all 101 terms match"), "{said}");
    }
}

#[test]
fn the_first_wrong_term_is_named() {
    let text = printed("values kayles -n 100 --format bfile");
    let (code, said) =
        check("kayles", &text.replace("\n70 6\n", "\n\n70 2\n").replace("\n90 ", "\n90 1"));
    assert!(code == 1 && said.contains("line 74: a(70) is 2, but heap 70"), "{said}");
    assert!(!said.contains("offset"), "{said}");
}

#[test]
fn another_offset_is_pointed_out() {
    let text = printed("values 0.137 -n 100 --format bfile");
    let (code, said) = check("0.4", &text);
    assert!(code == 1 && said.contains("All 101 terms") && said.contains("--from 2"), "{said}");
    assert_eq!(check("0.4 --from 2", &text).0, 0);
    assert!(check("0.4", &text.replace("\n90 ", "\n90 1")).1.contains("100 of 101 terms"));
    let early = printed("values 0.6 -n 50 --offset -3 --format bfile");
    assert_eq!(check("0.6", &early).0, 0, "the header names the heaps");
    let (_, unheaded) = early.split_once('\n').unwrap();
    assert!(check("0.6", unheaded).1.contains("--from 0"));
    assert!(check("A046695", &early).1.contains("looks like an OEIS entry"));
    assert!(check("0.4 --json", &text).1.contains(r#""matches_from":2"#));
}

#[test]
fn a_broken_file_never_passes() {
    for (text, code, cause) in [
        ("", 2, "no lines"),
        ("# only this\n<html>", 2, "line 2"),
        ("0 0\n1 1\n2", 2, "line 3"),
        ("0 0\n1 1 1\n", 2, "line 2"),
        ("0 0\none 1\n", 2, "line 2"),
        ("0 0\n2 2\n", 1, "term 1 should follow"),
        ("0 0\n0 0\n", 1, "term 1 should follow"),
        ("18446744073709551615 8\n18446744073709551616 1\n", 2, "line 2"),
    ] {
        let (ended, said) = check("kayles", text);
        assert!(ended == code && said.contains(cause), "{text:?}: {ended}, {said}");
    }
}
