//! Code with its colours.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColouredCode {
    pub value: String,
    pub language: Option<String>,
    /// Empty until the host has coloured it.
    pub spans: Vec<Span>,
}

/// What a stretch of code is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Token {
    Plain,
    Comment,
    Text,
    Constant,
    Keyword,
    Function,
    Name,
    Added,
    Removed,
}

impl Token {
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Comment => "token-comment",
            Self::Text => "token-text",
            Self::Constant => "token-constant",
            Self::Keyword => "token-keyword",
            Self::Function => "token-function",
            Self::Name => "token-name",
            Self::Added => "token-added",
            Self::Removed => "token-removed",
        })
    }
}

/// So many bytes of one token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub usize, pub Token);

impl Span {
    /// All of `code`, in pieces. What the spans do not cover is plain.
    pub fn cut<'code>(code: &'code str, spans: &[Self]) -> Vec<(&'code str, Token)> {
        let mut rest = code;
        let mut pieces = Vec::new();
        for Self(bytes, token) in spans {
            let Some((piece, after)) = rest.split_at_checked(*bytes) else { break };
            pieces.push((piece, *token));
            rest = after;
        }
        if !rest.is_empty() {
            pieces.push((rest, Token::Plain));
        }
        pieces
    }
}
