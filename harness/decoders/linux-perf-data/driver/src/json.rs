//! Just enough JSON to print a listing, so that the crate is the only dependency.

use std::fmt::Write;

/// A value, already written out.
pub struct Json(pub String);

macro_rules! from_number {
    ($($number:ty),*) => {$(
        impl From<$number> for Json {
            fn from(number: $number) -> Json {
                Json(number.to_string())
            }
        }
    )*};
}
from_number!(bool, i32, u16, u32, u64);

impl From<Object> for Json {
    fn from(object: Object) -> Json {
        Json(format!("{{{}}}", object.0.join(",")))
    }
}

pub fn bytes(bytes: &[u8]) -> Json {
    let mut digits = String::new();
    for byte in bytes {
        write!(digits, "{byte:02x}").expect("a String takes any text");
    }
    Json(format!("\"{digits}\""))
}

/// In hex, which needs no escapes and holds what is not UTF-8.
pub fn text(text: impl AsRef<[u8]>) -> Json {
    Object::default().with("hex", bytes(text.as_ref())).into()
}

pub fn array<T: Into<Json>>(elements: impl IntoIterator<Item = T>) -> Json {
    let elements: Vec<_> = elements.into_iter().map(|each| each.into().0).collect();
    Json(format!("[{}]", elements.join(",")))
}

/// A number of which the crate keeps only the bits in `mask`: see decoder.h.
pub fn partial(bits: u64, mask: u64) -> Json {
    Object::default().with("bits", bits).with("mask", mask).into()
}

#[derive(Default)]
pub struct Object(Vec<String>);

impl Object {
    pub fn line(kind: &str) -> Object {
        Object::default().with("kind", Json(format!("\"{kind}\"")))
    }

    pub fn feature(name: &str) -> Object {
        Object::line("feature").with("name", Json(format!("\"{name}\"")))
    }

    pub fn with(mut self, key: &str, value: impl Into<Json>) -> Object {
        self.0.push(format!("\"{key}\":{}", value.into().0));
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Json>>) -> Object {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// For a value that every file has, but the crate does not always keep.
    pub fn or_null(self, key: &str, value: Option<impl Into<Json>>) -> Object {
        self.with(key, value.map_or_else(|| Json("null".into()), Into::into))
    }

    pub fn print(self) {
        println!("{}", Json::from(self).0);
    }
}
