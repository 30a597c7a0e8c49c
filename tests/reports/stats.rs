use serde_json::json;
use sprague::{Run, Settings, Stats};

use crate::{answer, common, printed, words};

#[test]
fn figures_from_a_period_are_those_of_the_values() {
    let games = "nim lasker 0.9C allbut:2,3 kayles dawson sub:2,5,7 sub:3..10 sub:1..700 sub:400";
    for game in games.split(' ') {
        let mut run = Run::new(&game.parse().unwrap(), &Settings::default()).unwrap();
        run.period(None).unwrap();
        let all = run.values(0..=9000).unwrap();
        for last in (0..160).chain([699, 700, 701, 799, 800, 8999, 9000]) {
            let values = &all[..=last];
            let (mut records, mut zeros) = (Vec::<(u64, u128)>::new(), Vec::new());
            for (heap, &value) in (0..).zip(values) {
                if records.last().is_none_or(|record| value > record.1) {
                    records.push((heap, value));
                }
                zeros.extend((value == 0).then_some(heap));
            }
            let mut histogram = vec![0; records.last().unwrap().1 as usize + 1];
            values.iter().for_each(|&value| histogram[value as usize] += 1);
            let record = |&(heap, value)| json!({"heap": heap, "value": value});
            let records: Vec<_> = records.iter().map(record).collect();

            let stats = run.stats(last as u64).unwrap();
            let narrow: Vec<_> = values.iter().map(|&value| value as u32).collect();
            for stats in [stats, Stats::of_values(&narrow, &Settings::default()).unwrap()] {
                assert_eq!(stats.histogram.as_ref(), Some(&histogram), "{game} to {last}");
                let stats = json!(stats);
                assert_eq!(stats["records"], json!(records), "{game} to {last}");
                let latest = &records[records.len().saturating_sub(4)..];
                assert_eq!(stats["latest_records"], json!(latest));
                assert_eq!(stats["last_value"], json!(all[last]));
                let (set, listed) = (&stats["zeros"], stats["zeros"]["first"].as_array().unwrap());
                assert_eq!(json!([set["count"], set["last"]]), json!([zeros.len(), zeros.last()]));
                assert!(*listed == zeros[..listed.len()] && listed.len() >= zeros.len().min(256));
            }
        }
    }
}

#[test]
fn a_solved_game_has_figures_at_any_heap() {
    let nim = answer("stats nim -n 1e18");
    assert!(nim["histogram"].is_null() && nim["records"].is_null());
    assert_eq!([&nim["max_heap"], &nim["max_value"]], [&json!(10u64.pow(18)); 2]);
    assert_eq!(nim["zeros"], json!({"count": 1, "last": 0, "first": [0]}));
    let said = printed("stats lasker -n 1e12");
    assert!(said.contains("1000000000000, first at heap 999,999,999,999"), "{said}");
    assert!(answer("stats 0.9C -n 1e12")["histogram"].is_null());
    assert_eq!(answer("stats sub:1..1e9 -n 2^64-1")["max_heap"], 1_000_000_000);
    let thirds = answer("stats sub:5e8..1e9 -n 15e17");
    let third = 5 * 10u64.pow(17);
    assert_eq!(thirds["histogram"], json!([third + 1, third, third]));
}

#[test]
fn a_histogram_that_passes_the_budget_is_refused() {
    for game in ["nim -n 2e6", "allbut:1 -n 2e6", "sub:1..2e6 -n 1e18"] {
        let said = common::failure(2, &words(&format!("stats {game} --memory 20MB"), &[]));
        assert!(said.contains("20.0 MB; give a larger --memory"), "{said}");
    }
}
