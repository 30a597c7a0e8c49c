//! Window runs against runs that keep every value.

use sprague::{Run, Settings};

use crate::common::json;
use crate::{game, in_memory, scratch};

#[test]
fn recurrence_finds_the_least_period_and_preperiod() {
    for (code, period, preperiod) in [("0.16", 149_459, 105_351), ("0.56", 144, 326_640)] {
        let (_folder, path) = scratch();
        for last in ["1e5", "2^33"] {
            json(&["run", code, "-n", last, "--table", &path, "--window", "--depth", "64"]);
        }
        let info = json(&["info", "--table", &path]);
        assert!(info["window"].is_object() && info["last_heap"].as_u64() < Some(1 << 20));
        assert!(
            info["status"] == "proved"
                && info["period"] == period
                && info["preperiod"] == preperiod
        );

        let (mut window, mut full) =
            (Run::load(&path, &Settings::default()).unwrap(), in_memory(code));
        assert_eq!(window.period(None).unwrap().proved(), full.period(None).unwrap().proved());
        for last in [70_000, 1 << 33, u64::MAX] {
            assert_eq!(window.stats(last).unwrap(), full.stats(last).unwrap());
            assert!(
                window.values(last - 70_000..=last).unwrap()
                    == full.values(last - 70_000..=last).unwrap()
            );
        }
        let verified = serde_json::json!(window.verify().unwrap());
        assert_eq!(verified["period_checked"], true);
        assert_eq!(verified["heaps_recomputed"], verified["heaps"]);
    }
}

#[test]
fn a_value_with_a_new_bit_changes_the_mask_and_not_the_depth() {
    // 64 first comes at heap 22,778 of 0.56, and 256 at heap 654,707 of 4.324.
    for (code, depth, before, last) in
        [("0.56", 8192, 22_000, 60_000), ("4.324", 1 << 17, 650_000, 670_000)]
    {
        let ((_folder, path), mut full) = (scratch(), in_memory(code));
        let mut run = Run::open(&game(code), &path, &Settings::default()).unwrap();
        run.keep_window(Some(depth)).unwrap();
        let largest = run.stats(before).unwrap().max_value;
        assert_eq!(run.info().window.map(|window| window.depth), Some(depth), "{code}");
        let stats = run.stats(last).unwrap();
        assert!(stats.max_value >= (largest + 1).next_power_of_two(), "{code}");
        assert_eq!(run.info().window.map(|window| window.depth), Some(depth), "{code}");
        assert_eq!(stats, full.stats(last).unwrap(), "{code}");

        let mut reopened = Run::load(&path, &Settings::default()).unwrap();
        assert!(reopened.values(0..=last).unwrap() == full.values(0..=last).unwrap(), "{code}");
        reopened.verify().unwrap();
    }
}

#[test]
fn the_shallowest_windows_deepen_and_never_guess() {
    let mut random = fastrand::Rng::with_seed(6);
    let some = (0..40).map(|_| format!("{}.{:03o}", 4 * random.u8(..2), random.u32(..512)));
    let mut folded = 0;
    for code in some.chain(["0.106", "0.167", "0.354", "0.376", "4!.0"].map(String::from)) {
        let (mut window, mut full) = (in_memory(&code), in_memory(&code));
        window.keep_window(Some(1)).unwrap();
        assert_eq!(window.stats(12_000).unwrap(), full.stats(12_000).unwrap(), "{code}");
        assert!(window.values(0..=12_000).unwrap() == full.values(0..=12_000).unwrap(), "{code}");
        folded += usize::from(window.info().window.is_some());
    }
    assert!(folded > 0);
}

#[test]
fn figures_by_the_period_are_those_of_counting_every_heap() {
    for code in ["0.77", "0.156", "lasker", "0.F8"] {
        let mut run = in_memory(code);
        assert!(run.period(Some(10_000)).unwrap().proved().is_some());
        let (stats, values) = (run.stats(50_001).unwrap(), run.values(0..=50_001).unwrap());
        let mut histogram = vec![0; stats.max_value as usize + 1];
        values.iter().for_each(|&value| histogram[value as usize] += 1);
        assert_eq!(stats.histogram, Some(histogram));
        assert_eq!(
            serde_json::json!(stats)["zeros"]["last"].as_u64(),
            values.iter().rposition(|&value| value == 0).map(|heap| heap as u64)
        );
    }
    let mut nim = Run::new(&game("nim"), &Settings::default()).unwrap();
    assert_eq!(nim.stats(1 << 40).unwrap().histogram, None);
    assert_eq!(nim.value(u64::MAX).unwrap(), u64::MAX.into());
}
