//! Reads the host's messages from parsed JSON.
//!
//! serde_json would do, but its general reader, and serde's for tagged enums, compile to a sixth of the bundle. This
//! one offers each type just the one shape that the host writes, and has no messages, so the rest is never built.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde_json::Value;

/// An object with this key is that variant of an enum, with its fields beside it.
const TAG: &str = "kind";

pub fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(Json(&serde_json::from_str(text).ok()?)).ok()
}

#[derive(Debug)]
struct Unreadable;

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("unreadable")
    }
}

impl std::error::Error for Unreadable {}

impl de::Error for Unreadable {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

struct Json<'json>(&'json Value);

/// Reads each of these types by one accessor and one visit.
macro_rules! read {
    ($($($method:ident)* => $accessor:ident $visit:ident;)*) => {
        $($(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
            visitor.$visit(self.0.$accessor().ok_or(Unreadable)?)
        })*)*
    };
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Unreadable;

    read! {
        deserialize_bool => as_bool visit_bool;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => as_u64 visit_u64;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => as_i64 visit_i64;
        deserialize_f32 deserialize_f64 => as_f64 visit_f64;
        deserialize_char deserialize_str deserialize_string deserialize_identifier => as_str visit_str;
    }

    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) if number.is_u64() => self.deserialize_u64(visitor),
            Value::Number(number) if number.is_i64() => self.deserialize_i64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Unreadable> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        visitor.visit_seq(Items(self.0.as_array().ok_or(Unreadable)?.iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Unreadable> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Unreadable> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        visitor.visit_map(Fields(self.0.as_object().ok_or(Unreadable)?.iter(), self.0))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Unreadable> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Unreadable> {
        visitor.visit_enum(Variant::of(self.0).ok_or(Unreadable)?)
    }
}

struct Items<'json>(std::slice::Iter<'json, Value>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Unreadable;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Unreadable> {
        self.0.next().map(|item| seed.deserialize(Json(item))).transpose()
    }
}

/// What is left of an object, and the value of the last key.
struct Fields<'json>(serde_json::map::Iter<'json>, &'json Value);

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Unreadable;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Unreadable> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        self.1 = value;
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Unreadable> {
        seed.deserialize(Json(self.1))
    }
}

/// A variant's name, and what it holds.
struct Variant<'json>(&'json str, &'json Value);

impl<'json> Variant<'json> {
    fn of(value: &'json Value) -> Option<Self> {
        let wrapped = || value.as_object()?.iter().next().map(|(name, inside)| Self(name, inside));
        value.as_str().or(value[TAG].as_str()).map(|name| Self(name, value)).or_else(wrapped)
    }
}

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = Unreadable;
    type Variant = Json<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Json<'de>), Unreadable> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, Json(self.1)))
    }
}

impl<'de> VariantAccess<'de> for Json<'de> {
    type Error = Unreadable;

    fn unit_variant(self) -> Result<(), Unreadable> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Unreadable> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Unreadable> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Unreadable> {
        self.deserialize_map(visitor)
    }
}

#[cfg(test)]
mod tests {
    use shared::protocol::page::ToPage;
    use shared::words::Language;

    use super::*;

    #[test]
    fn every_example_screen_and_each_shape_of_message_comes_through_whole() {
        for (name, json) in shared::examples::EXAMPLES {
            let screen = shared::intake::request(json.as_bytes()).unwrap().request.screen(Language::En);
            let json = serde_json::to_string(&screen).unwrap();
            assert_eq!(decode::<shared::screen::Screen>(&json), Some(screen), "{name}");
        }
        for json in [
            r#""unpaired""#,
            r#"{"verdict":{"id":"d-1","verdict":{"forbidden":["a"]}}}"#,
            r#"{"draft":{"id":"d-1","entries":{"kind":[-1,0.5,null]}}}"#,
        ] {
            assert_eq!(decode::<ToPage>(json), Some(serde_json::from_str(json).unwrap()));
        }
        assert_eq!(decode::<ToPage>(r#"{"show":3}"#), None);
    }
}
