//! Stored copies of plain enums.

/// Declares a stored enum, whose variants have these names in JSON, with conversions to and from a live one.
macro_rules! stored_enum {
    ($stored:ident for $live:ty { $($variant:ident = $name:literal),* $(,)? }) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        enum $stored {
            $(#[serde(rename = $name)] $variant),*
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live { $(<$live>::$variant => Self::$variant),* }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored { $($stored::$variant => Self::$variant),* }
            }
        }
    };
}

pub(super) use stored_enum;

pub fn convert_all<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}
