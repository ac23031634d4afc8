//! The properties that every input has.

/// Declares the struct of an input, with `id`, `label`, `required`, `help` and `when` before its own fields.
macro_rules! input {
    ($(#[$about:meta])* $name:ident { $($more:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name {
            /// Its value's key in the answer.
            pub id: String,
            pub label: String,
            /// It must not be left empty.
            #[serde(default)]
            pub required: bool,
            /// A line of advice under the field.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub help: Option<String>,
            /// It shows only then. While it is hidden, it is not checked, and its value is null.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub when: Option<super::when::When>,
            $($more)*
        }
    };
}

pub(super) use input;
