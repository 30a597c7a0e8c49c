//! `graph`

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use serde_json::{Value, json};
use sprague::play::{Convention, Graph, GraphReader, Outcome};

use crate::piped;

/// Whether the mover wins, and in how many moves, for each position of a game that is not a draw.
///
/// Round n finds the positions that last n moves, straight from the definition.
fn best_play<P: Copy + Eq + Hash>(
    positions: &[P],
    options: impl Fn(P) -> Vec<P>,
    misere: bool,
) -> HashMap<P, (bool, u32)> {
    let mut known = HashMap::new();
    for length in 0.. {
        let decide = |&position: &P| {
            let results: Vec<_> = options(position).iter().map(|to| known.get(to)).collect();
            let wins = results.iter().any(|result| matches!(result, Some((false, _))));
            let is_decided = wins || results.iter().all(Option::is_some);
            is_decided.then_some((position, (wins || misere && results.is_empty(), length)))
        };
        let found: Vec<_> =
            positions.iter().filter(|at| !known.contains_key(*at)).filter_map(decide).collect();
        if found.is_empty() {
            break;
        }
        known.extend(found);
    }
    known
}

#[test]
fn random_graphs_with_and_without_cycles_agree_with_the_definition() {
    const SIZE: u8 = 8;
    let mut random = fastrand::Rng::with_seed(8);
    let (mut draws, mut finite_on_cycles) = (0, 0);
    for round in 0..400 {
        let mut moves = Vec::new();
        for _ in 0..1 + round % 20 {
            let from = random.u8(1..SIZE);
            let may_go_back = random.u8(..4) < round as u8 % 3;
            moves.push((from, random.u8(..if may_go_back { SIZE } else { from })));
        }
        let options = |from| moves.iter().filter(|m| m.0 == from).map(|m| m.1).collect::<Vec<_>>();
        let beside_a_heap = |(from, heap): (u8, u8)| {
            let in_graph = options(from).into_iter().map(|to| (to, heap));
            in_graph.chain((0..heap).map(|left| (from, left))).collect()
        };
        let all: Vec<_> = (0..SIZE).collect();
        let pairs: Vec<_> =
            (0..SIZE).flat_map(|at| (0..=SIZE).map(move |heap| (at, heap))).collect();
        let named = moves.iter().map(|(from, to)| (from.to_string(), to.to_string()));
        let graph = Graph::from_moves(named).unwrap();
        for (convention, misere) in [(Convention::Normal, false), (Convention::Misere, true)] {
            let alone = best_play(&all, options, misere);
            let sums = best_play(&pairs, beside_a_heap, misere);
            for position in graph.solve(convention).unwrap().positions() {
                let from: u8 = position.name().parse().unwrap();
                let wins = position.outcome().map(|outcome| outcome == Outcome::N);
                assert_eq!(wins.zip(position.remoteness()), alone.get(&from).copied(), "{moves:?}");
                let is_lost = |heap: &u8| matches!(sums.get(&(from, *heap)), Some((false, _)));
                let value = position.value().map(|value| value.get() as u8);
                assert_eq!(value, (0..=SIZE).find(is_lost), "{moves:?}, {from}, {misere}");

                // What is still reached after as many moves as there are positions lies past a cycle.
                let after = |set: BTreeSet<u8>, _| set.into_iter().flat_map(options).collect();
                let must_end = (0..SIZE).fold(BTreeSet::from([from]), after).is_empty();
                let is_quickest = |length| Some(length + 1) == position.remoteness();
                let winning = options(from).into_iter().filter(|to| {
                    alone.get(to).is_some_and(|&(wins, n)| !wins && (must_end || is_quickest(n)))
                });
                let found = position.winning_moves().map(|to| to.parse().unwrap());
                assert_eq!(found.collect::<BTreeSet<u8>>(), winning.collect(), "{moves:?}");
                assert_eq!(position.best_move().is_some(), !options(from).is_empty());
                draws += usize::from(wins.is_none());
                finite_on_cycles += usize::from(!must_end && value.is_some());
            }
        }
    }
    assert!(draws > 100 && finite_on_cycles > 100, "{draws}, {finite_on_cycles}");
}

#[test]
fn a_cycle_gives_draws_and_wins_that_make_progress() {
    let text = "p q\nq p\nq r\nx y\ny x";
    let answer = positions(&[], text);
    let q = json!({"value": 1, "outcome": "N", "moves": ["r"], "remoteness": 1, "best_move": "r"});
    let x =
        json!({"value": null, "outcome": "D", "moves": [], "remoteness": null, "best_move": "y"});
    assert_eq!((&answer["q"], &answer["x"], &answer["p"]["remoteness"]), (&q, &x, &json!(2)));
    assert!(piped(&["graph"], text).stdout.contains("of which P: 2, and drawn: 2."));
    let drawing = piped(&["graph", "--dot", "-"], text).stdout;
    assert!(drawing.contains("D, ∞") && drawing.contains("\"q\" -> \"p\";"), "{drawing}");
    assert_eq!(positions(&[], &drawing), answer);
}

fn positions(arguments: &[&str], text: &str) -> Value {
    let ended = piped(&[&["graph", "--json"], arguments].concat(), text);
    assert_eq!((ended.code, &*ended.stderr), (Some(0), ""), "{text}");
    serde_json::from_str::<Value>(&ended.stdout).unwrap()["positions"].take()
}

#[test]
fn every_way_to_write_a_graph_reads_alike() {
    let expected = positions(&[], "a b\na 石\nb 石");
    assert_eq!((&expected["a"]["value"], &expected["b"]["moves"]), (&json!(2), &json!(["石"])));
    for text in [
        "a b\ra 石\rb 石",
        "a,b\na 石\nb;石",
        "a -> b;\na\t石\n#a x\nb => 石 #last",
        "a,b\n\u{feff}a,石\nb,石",
        "a b {}\na 石 {'weight': 2}\nb 石 {}",
        "| x | y |\n|:--|--:|\n| a | b |\n| a | 石 |\n| b | 石 |",
        "```dot\ndigraph { a -> b -> 石; a -> 石 }\n```",
        "+-+-+\n| from | to |\n+=+=+\n| a | b |\n+-+-+\n| a | 石 |\n| b | 石 |\n+-+-+",
        "a|b\na|石\nb|石",
        "\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"a\" \"石\"\n\"5\" \"b\" \"石\"\n\"6\" \"石\" NA",
        "\"\",\"from\",\"to\"\n\"1\",\"a\",\"b\"\n\"2\",\"a\",\"石\"\n\"3\",\"b\",\"石\"\n\"4\",\"石\",NA",
        "from\tto\n1\ta\tb\n2\ta\t石\n3\tb\t石",
        "from,to\na,b\nFrom,To\na,石\nb,石",
        ",0,1\n0,a,b\n1,a,石\n2,b,石",
        "  from   to\n0    a    b\n1    a    石\n2    b    石\n3    石  NaN",
        "from\t\tto\na\t\tb\na\t石\nb\t\t\t石",
        "#source,target\na,b\na,石\nb,石",
        "```\na b\na 石\nb 石\n```",
        "\u{feff}From,To\r\na,b\r\n\r\na,石\r\nb,石\r\na,b\r\n",
        "My game\n\nlabel;target;source\ntake one;b;a\n;石;a\nx;石;b",
        ",source,target\n0,a,b\n1,a,石\n2,b,石",
        "from\tnote\tto\na\t\tb\na\ttake all\t石\nb\t\t石",
        "# comment\na -> b -> 石 // chain\na→石",
        "a: b, 石\nb: 石\n石:",
        "a: b, 石\nb: 石, 石",
        "---\na: [b, 石]\n\"b\": [石]\n石: []",
        "a: [b, 石]\nb: [石]\n石: null",
        "a: [b, 石]\nb: [石]\n石: ~",
        "a: b 石\nb: 石\n石: ()",
        "position,moves\na,\"['b', '石']\"\nb,['石']\n石,[]",
        ",from,to\n0,a,\"{b, 石}\"\n1,b,{石}\n2,石,set()",
        "from,to\n# x,y\na,b # first\na,石\nb,石",
        "sep=;\na;b\na;石\nb;石",
        "from,to,note\na,b,see #1\na,石\nb,石,\"two\nlines\"\nfrom,to,note",
        "\"a\"\t\"b\"\na\t石\nb\t石\n石",
        "/* c */ strict digraph G { rankdir=LR; node [shape=box]\n a:n -> {b \"石\"} [label=\"]\"]; subgraph s { b -> 石 } }",
    ] {
        assert_eq!(positions(&[], text), expected, "{text}");
    }
    assert_eq!(positions(&["--misere"], "a b")["b"]["outcome"], "N");
    // These words are positions, since other lines name them.
    assert_eq!(positions(&[], "source target\ntarget end")["source"]["outcome"], "P");
    assert_eq!(positions(&[], "1,1 -> 0,1\n0,1 -> 0,0")["0,1"]["moves"], json!(["0,0"]));
}

/// Each position's name and value, in the order in which they were named.
fn values(text: &str) -> String {
    let graph: Graph = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    let solution = graph.solve(Convention::Normal).unwrap();
    let each =
        solution.positions().map(|at| format!("{}={}", at.name(), at.value().unwrap().get()));
    each.collect::<Vec<_>>().join("|")
}

#[test]
fn names_are_never_cut() {
    for (text, expected) in [
        ("from,to\n5,3 2\n3 2,\n3,\n2,", "5=1|3 2=0|3=0|2=0"),
        ("turn #1,turn #2\nturn #2,over", "turn #1=0|turn #2=1|over=0"),
        ("from,to\n#1,#2\n#2,end", "#1=0|#2=1|end=0"),
        ("from,to\n3,2.0\n2,1.0\n1,", "3=0|2=1|1=0"),
        ("from,to\n1e+05,7\n8,100000", "100000=1|7=0|8=0"),
        ("a caf\u{e9}\ncafe\u{301} b", "a=0|café=1|b=0"),
        ("New York\nSan Jose\nNew York, San Jose", "New York=1|San Jose=0"),
        ("1,2 0,2\n0,2 end", "1,2=0|0,2=1|end=0"),
        ("(1, 2), (0, 2)\n(0, 2), :(", "(1, 2)=0|(0, 2)=1|:(=0"),
        ("x \"y, z\"\n\"a, b\" \"#1\"\n\"#1\" x", "x=1|y, z=0|a, b=1|#1=0"),
        ("from,to\nstart,game over", "start=1|game over=0"),
        ("p1 p2\np3 p4", "p1=1|p2=0|p3=1|p4=0"),
        ("a A\nA xO\nA Xo", "a=0|A=1|xO=0|Xo=0"),
        ("a End\nb end\nEnd\nend", "a=1|End=0|b=1|end=0"),
        ("from,to\na,-\n\"-\"", "a=1|-=0"),
        ("1,2: 0,2 1,1\n1,1: 0,2", "1,2=2|0,2=0|1,1=1"),
        ("from;to\nL: 1;R: 2\nR: 2;end", "L: 1=0|R: 2=1|end=0"),
        ("from,to\n\"x\\\",y", "x\\=1|y=0"),
        ("game is over\na -> game is over", "a=1|game is over=0"),
        ("## .#\n#note here\n.# ..", "##=0|.#=1|..=0"),
        ("3 2\n2 1\n1 0", "3=1|2=0|1=1|0=0"),
        ("  from   to\n0  2,1  1,1\n1  1,1  0,1", "2,1=0|1,1=1|0,1=0"),
        ("(1): []\n(2): (1)", "(1)=0|(2)=1"),
        ("a: \"null\"", "a=1|null=0"),
        ("from,to\n[2],[1]\n[1],[]", "[2]=0|[1]=1|[]=0"),
        ("from,to\n\"(1, 1)\",\"[(0, 1)]\"\n\"(0, 1)\",[]", "(1, 1)=1|(0, 1)=0"),
        ("a: [1,2]\n[1,2]: b", "a=0|[1,2]=1|b=0"),
    ] {
        assert_eq!(values(text), expected, "{text}");
    }
}

#[test]
fn dot_is_read_as_graphviz_reads_it() {
    for (body, expected) in [
        ("subgraph g { p -> q } r -> subgraph g { }", "p=1|q=0|r=2"),
        ("subgraph g { p -> q } subgraph h { r -> subgraph g { q } }", "p=1|q=0|r=1"),
        ("r -> subgraph g { p } subgraph g { q -> p }", "r=1|p=0|q=1"),
        (r#""p\\q" -> t; r -> "p\q""#, r"p\\q=1|t=0|r=1|p\q=0"),
    ] {
        assert_eq!(values(&format!("digraph {{ {body} }}")), expected, "{body}");
    }
}

#[test]
fn limits_end_the_reading() {
    let side = |letter: char| (0..1000).map(|n| format!("{letter}{n} ")).collect::<String>();
    let dense = format!("digraph {{ {{{}}} -> {{{}}} }}", side('a'), side('b'));
    assert!(piped(&["graph", "--memory", "5MB"], &dense).stderr.contains("larger --memory"));
    assert!(piped(&["graph", "--time", "0s"], &dense).stderr.contains("time ran out"));
    let stopped = GraphReader::new().on_progress(|_| std::ops::ControlFlow::Break(())).read(&dense);
    assert_eq!(stopped.unwrap_err().kind(), sprague::ErrorKind::Stopped);
    let graph = GraphReader::new().memory(50_000_000).read(&dense).unwrap();
    assert_eq!(json!(graph.solve(Convention::Normal).unwrap())["move_count"], 1_000_000);
}

#[test]
fn a_file_with_two_readings_is_refused_with_its_line() {
    for (text, line, what) in [
        ("von,nach\na,b\nb,c", 1, "a heading"),
        ("before after\nx y", 1, "a heading"),
        ("3 3\n1 2\n1 3\n2 3", 1, "a heading"),
        ("a \"b c\"\nb c", 2, "one position or a move"),
        ("a -> b; b -> c", 1, "end one move"),
        ("My game\n2 1\n1 0", 1, "a heading"),
        ("0,1\n3,2\n2,1\n1,0", 1, "a heading"),
        ("source,target\nsource,a\na,target", 1, "a heading"),
        ("x,a\nfrom,to\na,b", 1, "a heading"),
        ("a,turn #1\na,turn #2", 1, "a comment"),
        ("from,to\n#1,b\nb,c", 2, "a comment"),
        ("a,b\nRoom # 1,Room # 2", 2, "a comment"),
        ("a,b\nb,c\nall done", 3, "one position, a move or a remark"),
        ("New York, Boston\nBoston Rome", 2, "one position, a move or a remark"),
        ("from,to\n2,1.0\n1,0", 3, "the position `1.0`"),
        ("from,to\na,b\u{200b}\nb,c", 3, "the position `b\\u{200b}`"),
        ("from,to\na,b\u{a0}\nb,c", 3, "the position `b\\u{a0}`"),
        ("a End\nend b", 2, "the position `End`"),
        ("from,to\na,b\nb,-", 3, "no move"),
        ("a -> []", 1, "no move"),
        ("a -> b -> None", 1, "no move"),
        ("from,to\n-,-\n2,1", 2, "no move"),
        ("from,to\n\"NA\",b\na,NA", 3, "none or several"),
        ("from,to\n\"1,200\",3\n5,1200", 3, "the position `1,200`"),
        ("(2): (1)\n(1): ()", 2, "no move"),
        ("from,to\na,b\n,c", 3, "where the row above does"),
        ("position,options\n2,\"1,0\"\n1,0", 2, "one position or several"),
        ("position,moves\nx,y z", 2, "one position or several"),
        ("from,to\na,\"[b, c]\"\nb,c", 2, "one position or several"),
        ("a -> b c\nb -> c", 1, "one position or several"),
        ("a -> b, c", 1, "one position or several"),
        ("a, b -> c\nd -> a", 1, "one position or several"),
        ("a: 1,2\n1,2: b", 1, "none or several"),
        ("position,option,option2\na,b,c", 1, "add to the first"),
        ("0,1\n\"(1, 1)\",\"(0, 1)\"\n\"(0, 1)\",\"(0, 0)\"", 1, "a heading"),
        ("from;to\n1,1;0,1, 1,0\n0,1;0,0\n1,0;0,0", 2, "one position or several"),
        ("from,to\n2,\"1\n0\"\n1,0", 2, "one position or several"),
        ("a: b or c\nb: c", 1, "a position or a word"),
        ("1) a,b\n2) b,c", 1, "start with a bullet"),
        ("- a,b\n- b,c", 1, "start with a bullet"),
        ("from,to\n2,1.\n1,0", 3, "the position `1.`"),
        ("from,to\n0,-1\n−1,-2", 3, "the position `-1`"),
        ("digraph { a -> b [color=\"#ff000000\"] }", 1, "what Graphviz draws"),
        ("[2]: [1]\n[1]: []", 2, "no move"),
        ("0 1\n3 2\n2 1\n1 0", 1, "a heading"),
        ("Old Town -> New Town (walk)\nNew Town -> Old Town", 1, "one position or several"),
        ("x:\n  - y", 2, "start with a bullet"),
        ("digraph { 3_2 -> 2_2 }", 1, "two as it is for Graphviz"),
        ("digraph {\na\u{a0}b -> c }", 2, "part of a name"),
        ("digraph { a -> b [dir=back] }", 1, "what Graphviz draws"),
        ("digraph {\nedge [style=\"bold,invis\"]\na -> b }", 2, "what Graphviz draws"),
    ] {
        let ended = piped(&["graph"], text);
        let said =
            [&format!("line {line}: "), " may ", what].map(|part| ended.stderr.contains(part));
        assert!(ended.code == Some(2) && said == [true; 3], "{text}: {}", ended.stderr);
    }
}

#[test]
fn bad_graphs_are_refused_with_the_cause() {
    let nested = format!("digraph {}", "{".repeat(100_000));
    for (text, cause) in [
        ("a b\n#REF! c", "line 2: `#REF!` is a spreadsheet's error"),
        ("[(2, 1),\n (1, 0)]", "Python"),
        ("a-b\nb-c", "neither a list of moves"),
        ("a -> b\nb c d", "line 2: `b c d` has 3 cells"),
        ("a <-> b", "has 3 cells"),
        ("0 1\n1 2 3\n2 4 5", "has 3 cells"),
        ("position options\n1 2 3\n2 4 5", "has 3 cells"),
        ("from,to\na,b\nb,#N/A", "line 3: `#N/A` is a spreadsheet's error"),
        ("from;to\na;b\nb;#WERT!", "line 3: `#WERT!` is a spreadsheet's error"),
        ("a b\na b c", "line 2: `a b c` has 3 cells"),
        ("a \"b", "line 1: `\"b` has a quotation mark"),
        ("a,b\nb,\"c\nc,d", "line 2: `\"c` has a quotation mark"),
        ("{\"x\": [\"y\"],\n\"y\": []}", "JSON"),
        ("<?xml version=\"1.0\"?>", "XML"),
        ("# nothing", "no positions"),
        ("graph { a -- b }", "direction"),
        ("digraph {\na -> }", "line 2: expected a position"),
        ("digraph { a -> b", "the file ends"),
        (&nested, "nest"),
    ] {
        let ended = piped(&["graph"], text);
        assert!(ended.code == Some(2) && ended.stderr.contains(cause), "{cause}: {}", ended.stderr);
    }
}

#[test]
fn drawings_read_back_whatever_the_names() {
    let text = r#""say ""hi""" back\
back\ "a -> b; }"
"a -> b; }" "&amp;\n""#;
    let drawing = piped(&["graph", "--dot", "-"], text).stdout;
    assert!(drawing.contains("fillcolor"));
    assert_eq!(positions(&[], &drawing), positions(&[], text));
    assert_eq!(positions(&[], text)["say \"hi\""]["moves"], json!(["back\\"]));
}

#[test]
fn a_chain_of_a_million_needs_no_deep_stack() {
    let chain = (0..1_000_000).map(|from| (from.to_string(), (from + 1).to_string()));
    let graph = Graph::from_moves(chain).unwrap();
    assert_eq!(
        graph.solve(Convention::Normal).unwrap().position("1").unwrap().remoteness(),
        Some(999_999)
    );
}

#[test]
fn damaged_text_never_panics() {
    let pieces: Vec<_> = "a|石|from|to| |\n|\t|,|;|->|-|\"|'|\\|{|}|[|]|<|>|:|=|+|#|/*|“|subgraph"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(9);
    let mut read = 0;
    for round in 0..20_000 {
        let body: String =
            (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = if round % 2 == 0 { body } else { format!("digraph {{{body}}}") };
        read += usize::from(text.parse::<Graph>().is_ok());
    }
    assert!(read > 1000);
}
