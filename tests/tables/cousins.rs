//! A table answers for its game's cousins as their own runs do.

use sprague::{Run, Settings};

use crate::common::{failure, json, stdout};
use crate::{game, in_memory, scratch};

#[test]
fn each_cousin_gets_its_own_values_figures_and_period() {
    // In the second family the zeros fit the period, and the last keeps a window.
    let families: [(&[&str], u64); 4] = [
        (&["0.137", "0.07", "0.4"], 3000),
        (&["0.13", "0.03", "0.02"], 3000),
        (&["0.77", "0.771", "4.6"], 3000),
        (&["0.1777", "0.454"], 200_000),
    ];
    for (family, last) in families {
        for (stored, asked) in
            family.iter().flat_map(|one| family.iter().map(move |other| (one, other)))
        {
            let (case, (_folder, path)) = (format!("{asked} from {stored}"), scratch());
            let mut run = Run::open(&game(stored), &path, &Settings::default()).unwrap();
            run.keep_window(Some(64)).and_then(|()| run.extend(last / 2)).unwrap();
            drop(run);
            let mut served = Run::open(&game(asked), &path, &Settings::default()).unwrap();
            let mut own = in_memory(asked);
            for last in [0, 1, 5, last / 2, last] {
                assert_eq!(served.stats(last).unwrap(), own.stats(last).unwrap(), "{case}");
            }
            assert!(served.values(0..=last).unwrap() == own.values(0..=last).unwrap(), "{case}");
            let period = served.period(Some(last)).unwrap().proved();
            assert_eq!(period, own.period(Some(last)).unwrap().proved(), "{case}");
            if period.is_some() {
                let far = u64::MAX - 40..=u64::MAX;
                assert_eq!(served.values(far.clone()).unwrap(), own.values(far).unwrap(), "{case}");
                assert_eq!(served.stats(1 << 40).unwrap(), own.stats(1 << 40).unwrap(), "{case}");
            }
            served.verify().unwrap();
            assert_eq!(Run::load(&path, &Settings::default()).unwrap().game(), &game(stored));
        }
    }
}

#[test]
fn every_command_speaks_of_the_game_that_was_named() {
    for (stored, asked) in [("0.137", "0.4"), ("0.4", "0.07")] {
        let (_folder, path) = scratch();
        stdout(&["run", stored, "-n", "50", "--table", &path]);
        let served = |words: &[&str]| json(&[words, &["--table", &path]].concat());
        assert_eq!(served(&["run", asked, "-n", "900"])["last_heap"], 900);
        for words in [
            ["values", asked, "-n", "999"],
            ["stats", asked, "-n", "700"],
            ["play", asked, "99", "40"],
        ] {
            assert_eq!(served(&words), json(&words));
        }
        let own = json(&["period", asked]);
        for answer in [served(&["period", asked]), served(&["info", asked])] {
            for key in ["game", "period", "preperiod", "certificate"] {
                assert_eq!(answer[key], own[key], "{key}");
            }
        }
        assert_eq!(served(&["verify", asked])["game"], asked);
        assert_eq!(served(&["run", asked, "--repair"])["game"], asked);
        // Values that only look alike make no cousin.
        assert!(failure(1, &["period", "0.17", "--table", &path]).contains("holds the game"));
    }
}
