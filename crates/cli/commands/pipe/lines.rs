//! The lines that go in and out. `docs/pipe.schema.json` is made from these types.

use schemars::JsonSchema;
use scn_rulebook::Rulebook;
use scn_umpire::{Answer, LogUpdate, Scene};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// What a request calls itself, which its reply repeats.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Id {
    Text(String),
    Number(i64),
    Large(u64),
}

/// Whom a reply is for, as far as its request could be read.
#[derive(Default, Serialize, JsonSchema)]
pub struct ReplyTo {
    pub to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
}

/// A line from standard output. It holds only what the seat in `to` may know.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(rename = "output")]
pub enum OutputLine<'a> {
    /// The first line, which is for the program.
    Hello { to: (), version: u32, seats: Vec<&'a str> },
    /// Something has changed that the seat may know.
    Update {
        to: &'a str,
        scene: &'a Scene,
        #[serde(skip_serializing_if = "Option::is_none")]
        log: Option<LogUpdate>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rulebook: Option<&'a Rulebook>,
    },
    /// A command is carried out and saved, and the bots have moved.
    Done {
        #[serde(flatten)]
        reply_to: ReplyTo,
    },
    Answer {
        #[serde(flatten)]
        reply_to: ReplyTo,
        answer: Answer,
    },
    /// Nothing has changed.
    Refused {
        #[serde(flatten)]
        reply_to: ReplyTo,
        reason: String,
    },
}

#[cfg(test)]
mod tests {
    use schemars::Schema;
    use schemars::generate::SchemaSettings;
    use schemars::transform::{RecursiveTransform, Transform as _};
    use scn_umpire::{Command, Query};
    use serde_json::json;

    use super::*;

    #[test]
    fn the_schema_is_current() {
        let mut input = SchemaSettings::draft2020_12().for_deserialize().into_generator();
        let request = json!({
            "description": "A line to standard input.",
            "type": "object",
            "properties": { "seat": { "type": "string" }, "id": input.subschema_for::<Id>() },
            "required": ["seat"],
            "oneOf": [input.subschema_for::<Command>(), input.subschema_for::<Query>()],
            "unevaluatedProperties": false,
        });
        let mut output = SchemaSettings::draft2020_12().for_serialize().into_generator();
        let mut schema = Schema::try_from(json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": format!("A line of scn pipe, version {VERSION}"),
            "oneOf": [{ "$ref": "#/$defs/request" }, output.subschema_for::<OutputLine<'_>>()],
            "$defs": output.take_definitions(true),
        }))
        .unwrap();
        let close = |schema: &mut Schema| {
            if schema.get("properties").is_some() {
                schema.insert("additionalProperties".to_owned(), false.into());
            }
        };
        RecursiveTransform(close).transform(&mut schema);
        let mut schema = schema.to_value();
        let definitions = schema["$defs"].as_object_mut().unwrap();
        definitions.insert("request".to_owned(), request);
        definitions.extend(input.take_definitions(true));
        scn_testing::assert_generated("docs/pipe.schema.json", &format!("{schema:#}\n"));
    }
}
