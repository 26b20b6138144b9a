//! Checks that every id in a program points into its table.
//!
//! serde's derived code already visits every part of a program and names each newtype that it
//! meets, so a serializer that writes nothing finds all the ids, including any added later.

use serde::Serialize;
use serde::ser::{self, Error as _, Impossible};
use serde_json::Error;

use crate::Program;

pub fn check(program: &Program) -> Result<(), String> {
    program.serialize(IdCheck { program, limit: None }).map_err(|error| error.to_string())
}

#[derive(Clone, Copy)]
struct IdCheck<'a> {
    program: &'a Program,
    /// Set inside an id: the size of its table.
    limit: Option<usize>,
}

type Checked<T = ()> = Result<T, Error>;

macro_rules! pass_over {
    ($($method:ident($($argument:ty),*) -> $result:ty = $value:expr;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Checked<$result> {
            Ok(self).map($value)
        }
    )*};
}

impl ser::Serializer for IdCheck<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;
    type SerializeMap = Impossible<(), Error>;

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        id: &T,
    ) -> Checked {
        id.serialize(Self { limit: self.program.table_size(name), ..self })
    }

    fn serialize_u32(self, index: u32) -> Checked {
        match self.limit {
            Some(limit) if index as usize >= limit => {
                Err(Error::custom("it refers to something that it does not contain"))
            }
            _ => Ok(()),
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Checked {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        value: &T,
    ) -> Checked {
        value.serialize(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Checked<Self::SerializeMap> {
        Err(Error::custom("a program holds no key-value maps"))
    }

    pass_over! {
        serialize_bool(bool) -> () = |_| ();
        serialize_i8(i8) -> () = |_| ();
        serialize_i16(i16) -> () = |_| ();
        serialize_i32(i32) -> () = |_| ();
        serialize_i64(i64) -> () = |_| ();
        serialize_u8(u8) -> () = |_| ();
        serialize_u16(u16) -> () = |_| ();
        serialize_u64(u64) -> () = |_| ();
        serialize_f32(f32) -> () = |_| ();
        serialize_f64(f64) -> () = |_| ();
        serialize_char(char) -> () = |_| ();
        serialize_str(&str) -> () = |_| ();
        serialize_bytes(&[u8]) -> () = |_| ();
        serialize_none() -> () = |_| ();
        serialize_unit() -> () = |_| ();
        serialize_unit_struct(&'static str) -> () = |_| ();
        serialize_unit_variant(&'static str, u32, &'static str) -> () = |_| ();
        serialize_seq(Option<usize>) -> Self = Self::from;
        serialize_tuple(usize) -> Self = Self::from;
        serialize_tuple_struct(&'static str, usize) -> Self = Self::from;
        serialize_struct(&'static str, usize) -> Self = Self::from;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Self = Self::from;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Self = Self::from;
    }
}

macro_rules! check_parts {
    ($($compound:ident::$method:ident($($key:ty)?);)*) => {$(
        impl ser::$compound for IdCheck<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? part: &T) -> Checked {
                part.serialize(*self)
            }

            fn end(self) -> Checked {
                Ok(())
            }
        }
    )*};
}

check_parts! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(&'static str);
    SerializeStructVariant::serialize_field(&'static str);
}
