//! From tokens to expressions.
//!
//! ```text
//! statement = [name ("=" | ":=")] sum [relation sum]
//! sum       = product { ("+" | "-") product | product that starts with "+-" }
//! product   = signed { ("x" | "/") signed | "·" (mark | signed) | marks | ("tiny" | "miny") "(" sum ")" }
//! signed    = ("-" | "+" | "√") signed | "+-" signed { "/" signed } | power
//! power     = atom ["^" signed | superscript]
//! marks     = { mark }
//! mark      = ("^" | "v") [digits] | uptimal | "⧾" atom | "*" [digits | "(" sum ")"]
//! ```
//!
//! Marks after an operand are added to it, so `1/2*` is `1/2 + *` and `1^ - 1^` is zero. A `:`
//! may stand in a product, and joins all that lies between one `x` and the next, so that `1/2:1*`
//! is `(1/2):(1*)`.

use std::ops::Range;

use super::bars::{Sides, split};
use super::hints;
use super::lexer::{self, Context};
use super::token::{Token, Tokens};
use super::tree::{Expr, Kind, Operator, Statement, Word, check_depth};
use crate::error::{Error, Result};
use crate::text::file::shown;

/// The statements of `source`, and hints about what its writer may have meant instead.
pub fn parse(source: &str, context: &mut Context) -> Result<(Vec<Statement>, Vec<&'static str>)> {
    let tokens = lexer::tokens(source, 0, context)?;
    let hints = hints::check(source, &tokens)?;
    let mut parser = Parser { source, context, tokens, next: 0, depth: 0 };
    let mut statements = Vec::new();
    while !matches!(parser.peek(), Token::End) {
        if !parser.eat(';') {
            statements.push(parser.statement()?);
        }
    }
    Ok((statements, hints))
}

struct Parser<'a, 'b> {
    source: &'a str,
    context: &'a mut Context<'b>,
    tokens: Tokens,
    next: usize,
    depth: usize,
}

type Steps = Vec<(Operator, Range<usize>, Expr)>;

impl Parser<'_, '_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn symbol_at(&self, index: usize) -> Option<char> {
        if let Token::Symbol(symbol) = self.tokens.get(index)?.0 { Some(symbol) } else { None }
    }

    fn symbol(&self) -> Option<char> {
        self.symbol_at(self.next)
    }

    fn previous_symbol(&self) -> Option<char> {
        self.symbol_at(self.next.checked_sub(1)?)
    }

    /// Whether the next token follows the last with no space.
    fn touches(&self) -> bool {
        self.tokens[self.next - 1].1.end == self.span().start
    }

    /// Whether the next token is an up, a down, a star or a tiny.
    fn at_mark(&self) -> bool {
        matches!(
            self.peek(),
            Token::Symbol('*' | '↑' | 'v') | Token::Ups(_) | Token::Uptimal(_) | Token::Tiny(..)
        )
    }

    /// Whether a call of `tiny` or `miny` comes next.
    fn at_tiny(&self) -> bool {
        let name = &self.source[self.span()];
        ["tiny", "miny"].iter().any(|tiny| name.eq_ignore_ascii_case(tiny))
            && self.symbol_at(self.next + 1) == Some('(')
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.symbol() == Some(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            Token::End => "the end".to_owned(),
            _ => format!("`{}`", shown(&self.source[self.span()])),
        };
        let operand = matches!(self.peek(), Token::Number(_) | Token::Name)
            || matches!(self.symbol(), Some('w' | 'n' | '(' | '{'));
        let advice = match (self.previous_symbol(), self.symbol()) {
            (Some('*'), _) if operand => format!("; {}", hints::STAR),
            (Some('↑'), _) if operand => format!("; {}", hints::UP),
            (_, Some('=')) => "; to compare, write `==`".to_owned(),
            _ => String::new(),
        };
        Error::input(format!("expected {what}, but found {found}{advice}")).at(&self.span())
    }

    /// An expression that runs from `start` to the last token read.
    fn since(&self, start: usize, kind: Kind) -> Expr {
        Expr { kind, span: start..self.tokens[self.next - 1].1.end }
    }

    fn chain(&self, first: Expr, steps: Steps) -> Expr {
        if steps.is_empty() {
            return first;
        }
        self.since(first.span.start, Kind::Chain(Box::new(first), steps))
    }

    fn statement(&mut self) -> Result<Statement> {
        let name_end = self.source[self.span().start..].find(|c: char| !c.is_alphanumeric());
        let name = self.span().start..name_end.map_or(self.source.len(), |n| self.span().start + n);
        if matches!(self.symbol(), Some('x' | 'v' | 'w' | 'n'))
            && lexer::starts_assignment(&self.source[name.end..])
        {
            let message =
                "x, v, w and n cannot be variables, nor can a name made of them and digits";
            return Err(Error::input(message).at(&name));
        }
        let assigns =
            matches!(self.peek(), Token::Name) && self.symbol_at(self.next + 1) == Some('=');
        let target = assigns.then(|| self.span());
        self.next += 2 * usize::from(assigns);
        let value = self.comparison()?;
        if !matches!(self.peek(), Token::End | Token::Symbol(';')) {
            return Err(self.expected("an operator or the end"));
        }
        Ok(Statement { target, value })
    }

    fn comparison(&mut self) -> Result<Expr> {
        let first = self.sum()?;
        let Token::Relation(relation) = *self.peek() else { return Ok(first) };
        let span = self.span();
        self.next += 1;
        let steps = vec![(Operator::Compare(relation), span, self.sum()?)];
        if let Token::Relation(_) = self.peek() {
            return Err(Error::input("comparisons cannot be chained").at(&self.span()));
        }
        Ok(self.chain(first, steps))
    }

    fn sum(&mut self) -> Result<Expr> {
        let (first, mut steps) = (self.product()?, Steps::new());
        while let Some(symbol @ ('+' | '-' | '±')) = self.symbol() {
            let span = self.span();
            self.next += usize::from(symbol != '±');
            let operator = if symbol == '-' { Operator::Subtract } else { Operator::Add };
            steps.push((operator, span, self.product()?));
        }
        Ok(self.chain(first, steps))
    }

    fn product(&mut self) -> Result<Expr> {
        let (mut first, mut steps) = (self.signed()?, Steps::new());
        // The steps up to the last `x`, that one included.
        let mut before_base = 0_usize;
        loop {
            self.attachments(&mut steps)?;
            if self.symbol() == Some(':') {
                let tail = steps.split_off(before_base);
                match steps.pop() {
                    Some((x, span, base)) => steps.push((x, span, self.ordinal_sum(base, tail)?)),
                    None => first = self.ordinal_sum(first, tail)?,
                }
            }
            let span = self.span();
            if self.eat('x') {
                steps.push((Operator::Multiply, span, self.signed()?));
            } else if self.eat('·') {
                // In the papers, `2·↑*` is `(2·↑) + *`.
                let factor = if self.at_mark() { self.mark() } else { self.signed() };
                steps.push((Operator::Dot, span, factor?));
            } else {
                return Ok(self.chain(first, steps));
            }
            before_base = steps.len();
        }
    }

    /// Reads all the branches of an ordinal sum, whose base is `first` after the `steps`.
    fn ordinal_sum(&mut self, first: Expr, mut steps: Steps) -> Result<Expr> {
        while let (span, true) = (self.span(), self.eat(':')) {
            let (branch, mut attached) = (self.signed()?, Steps::new());
            self.attachments(&mut attached)?;
            steps.push((Operator::Ordinal, span, self.chain(branch, attached)));
        }
        Ok(self.chain(first, steps))
    }

    /// Reads what carries a value on without an `x`: the rest of `1/2`, `2w`, `1*` or `2Tiny(1)`.
    fn attachments(&mut self, steps: &mut Steps) -> Result<()> {
        loop {
            let span = self.span();
            let after_number = matches!(self.tokens[self.next - 1].0, Token::Number(_));
            let after_factor =
                after_number || matches!(self.previous_symbol(), Some('w' | 'n' | ')'));
            let operator = match self.symbol() {
                _ if self.eat('/') => Operator::Divide,
                _ if self.at_mark() => Operator::Attach,
                _ if after_number && self.touches() && self.at_tiny() => Operator::Attach,
                Some(symbol @ ('w' | 'n' | '('))
                    if after_number || after_factor && symbol != '(' =>
                {
                    if steps.last().is_some_and(|step| step.0 == Operator::Divide) {
                        let message = "a product right after a division is ambiguous; \
                                       write 1/(2w) or (1/2)w";
                        return Err(Error::input(message).at(&span));
                    }
                    Operator::Multiply
                }
                _ => return Ok(()),
            };
            steps.push((operator, span, self.signed()?));
        }
    }

    fn signed(&mut self) -> Result<Expr> {
        self.nested(Self::signs_and_power)
    }

    /// Reads something that is one level deeper.
    fn nested(&mut self, read: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        check_depth(self.depth, &self.span())?;
        self.context.stack.check()?;
        self.depth += 1;
        let expr = read(self);
        self.depth -= 1;
        expr
    }

    fn signs_and_power(&mut self) -> Result<Expr> {
        let start = self.span().start;
        Ok(if self.eat('+') {
            self.signed()?
        } else if self.eat('-') {
            let kind = Kind::Negative(Box::new(self.signed()?));
            self.since(start, kind)
        } else if self.eat('√') {
            let kind = Kind::Root(Box::new(self.signed()?));
            self.since(start, kind)
        } else if self.eat('±') {
            let kind = Kind::Switch(self.switched()?);
            self.since(start, kind)
        } else {
            let (base, span) = (self.atom()?, self.span());
            let exponent = self.exponent()?;
            self.chain(base, exponent.map(|e| (Operator::Power, span, e)).into_iter().collect())
        })
    }

    fn exponent(&mut self) -> Result<Option<Expr>> {
        let (Token::Superscript(exponent), span) = (self.peek(), self.span()) else {
            return self.eat('^').then(|| self.signed()).transpose();
        };
        let kind = exponent.clone().map_or(Kind::Index, Kind::Number);
        self.next += 1;
        Ok(Some(Expr { kind, span }))
    }

    /// Left's options in `+-1/2`, `+-(a, b)` or `+-{a, b}`.
    fn switched(&mut self) -> Result<Vec<Expr>> {
        let (mut first, mut steps) = (self.signed_or_several()?, Steps::new());
        if first.len() != 1 {
            return Ok(first);
        }
        while let (span, true) = (self.span(), self.eat('/')) {
            steps.push((Operator::Divide, span, self.signed()?));
        }
        Ok(vec![self.chain(first.remove(0), steps)])
    }

    fn signed_or_several(&mut self) -> Result<Vec<Expr>> {
        let close = match self.symbol() {
            Some('(') if self.encloses(|token| matches!(token, Token::Symbol(','))) => ')',
            Some('{') if !self.encloses(|token| matches!(token, Token::Bars(_))) => '}',
            _ => return Ok(vec![self.signed()?]),
        };
        self.next += 1;
        let options = self.list()?;
        self.expect(close).map(|()| options)
    }

    /// Whether the bracket that comes next holds a `wanted` token, outside any inner bracket.
    fn encloses(&self, wanted: impl Fn(&Token) -> bool) -> bool {
        let mut depth = 0;
        let found = self.tokens[self.next..].iter().find_map(|(token, _)| {
            match token {
                Token::Symbol('(' | '{' | '[') => depth += 1,
                Token::Symbol(')' | '}' | ']') => depth -= 1,
                _ if depth == 1 && wanted(token) => return Some(true),
                _ => {}
            }
            (depth == 0).then_some(false)
        });
        found == Some(true)
    }

    /// Expressions with commas between them, or nothing before a bar or a closing bracket.
    fn list(&mut self) -> Result<Vec<Expr>> {
        // The papers mark an empty side.
        if self.eat('∅')
            || self.eat('·')
            || matches!(self.peek(), Token::Bars(_) | Token::Symbol('}' | ']'))
        {
            return Ok(Vec::new());
        }
        let mut items = vec![self.comparison()?];
        while self.eat(',') {
            items.push(self.comparison()?);
        }
        Ok(items)
    }

    fn atom(&mut self) -> Result<Expr> {
        let span = self.span();
        match self.peek() {
            _ if self.at_mark() => return self.marks(),
            Token::Symbol('w' | 'n' | '(' | '[' | '{') => {}
            Token::Symbol(_)
            | Token::Bars(_)
            | Token::Relation(_)
            | Token::Superscript(_)
            | Token::End => {
                return Err(self.expected("a value"));
            }
            _ => {}
        }
        let token = self.peek().clone();
        self.next += 1;
        let kind = match token {
            Token::Number(number) => Kind::Number(number),
            Token::Signs(formulas) => Kind::Signs(self.word(span.clone(), formulas)?),
            Token::Stalk(formulas) => Kind::Stalk(self.word(span.clone(), formulas)?),
            Token::Strip => Kind::Strip,
            Token::Board => Kind::Board,
            Token::Symbol('w') => Kind::Omega,
            Token::Symbol('n') => Kind::Index,
            Token::Symbol('(') if self.eat(')') => Kind::Signs(self.word(0..0, Vec::new())?),
            Token::Symbol('(') => {
                let inner = self.comparison()?;
                self.expect(')')?;
                if matches!(inner.kind, Kind::Name) {
                    return Ok(inner);
                }
                inner.kind
            }
            Token::Symbol('[') => {
                let items = self.list()?;
                self.expect(']').map(|()| Kind::List(items))?
            }
            Token::Symbol(_) => self.braces(&span)?,
            _ if self.eat('(') => {
                let arguments = if self.symbol() == Some(')') { Vec::new() } else { self.list()? };
                self.expect(')').map(|()| Kind::Call(span.clone(), arguments))?
            }
            _ => Kind::Name,
        };
        Ok(self.since(span.start, kind))
    }

    /// A word, with each of its formulas read as an expression of its own.
    fn word(&mut self, span: Range<usize>, spans: Vec<Range<usize>>) -> Result<Word> {
        let mut formulas = Vec::new();
        for span in spans {
            let (source, context) = (&self.source[..span.end], &mut *self.context);
            let tokens = lexer::tokens(source, span.start, context)?;
            hints::check(source, &tokens)?;
            let mut inner = Parser { source, context, tokens, next: 0, depth: self.depth };
            formulas.push(inner.statement()?.value);
        }
        Ok(Word { span, formulas })
    }

    /// Ups, downs and stars with no spaces between them.
    fn marks(&mut self) -> Result<Expr> {
        let (first, mut steps) = (self.mark()?, Steps::new());
        while self.at_mark() && self.touches() {
            steps.push((Operator::Attach, self.span(), self.mark()?));
        }
        Ok(self.chain(first, steps))
    }

    fn mark(&mut self) -> Result<Expr> {
        let (token, symbol, span) = (self.peek().clone(), self.symbol(), self.span());
        self.next += 1;
        let count = match self.peek() {
            Token::Number(count) if self.touches() => Some(count.clone()),
            _ => None,
        };
        let kind = if let Token::Uptimal(uptimal) = token {
            Kind::Uptimal(uptimal)
        } else if let Token::Ups(count) = token {
            Kind::Ups(count.into())
        } else if let Token::Tiny(owner, subscript) = token {
            let threat = match subscript {
                Some(number) => Expr { kind: Kind::Number(number), span: span.clone() },
                None => self.nested(Self::atom)?,
            };
            Kind::Tiny(owner, Box::new(threat))
        } else if symbol != Some('*') {
            self.next += usize::from(count.is_some());
            let count = count.unwrap_or(1.into());
            Kind::Ups(if symbol == Some('v') { -&count } else { count })
        } else if count.is_some() || self.symbol() == Some('(') && self.touches() {
            self.depth += 1;
            let index = self.atom()?;
            self.depth -= 1;
            Kind::Star(Box::new(index))
        } else {
            Kind::Star(Box::new(Expr { kind: Kind::Number(1.into()), span: span.clone() }))
        };
        Ok(self.since(span.start, kind))
    }

    fn braces(&mut self, open: &Range<usize>) -> Result<Kind> {
        let (mut lists, mut bars): Sides = (vec![self.list()?], Vec::new());
        while let Token::Bars(count) = *self.peek() {
            bars.push((count, self.span()));
            self.next += 1;
            lists.push(self.list()?);
        }
        if bars.is_empty() || !self.eat('}') {
            return Err(self.expected(if bars.is_empty() { "`,` or `|`" } else { "`,` or `}`" }));
        }
        if bars.iter().any(|row| row.0 > 4) {
            self.context.stack.need_ample()?;
        }
        split((lists, bars), &self.since(open.start, Kind::Index).span, self.depth)
    }
}
