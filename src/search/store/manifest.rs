//! `_mrp_index.json`: how an index was made.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::text::TextOptions;

/// The newest format that this release reads. It writes it only for an index that stores texts, so
/// that earlier releases can read all others.
const FORMAT: u64 = 2;

/// What a query needs to know of an index.
#[derive(Serialize, Deserialize)]
pub struct Description {
    /// How the documents became terms, with the stop words spelled out.
    pub text: TextOptions,
    /// Whether the postings list positions.
    pub positions: bool,
    /// Whether each document's text follows its length.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stores_text: bool,
    /// How many documents there are, empty ones too.
    pub documents: u64,
    /// The sum of their lengths in terms.
    pub total_length: u64,
}

#[derive(Serialize, Deserialize)]
pub struct IndexManifest {
    format: u64,
    #[serde(flatten)]
    pub description: Description,
    pub files: Vec<StoredFile>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    pub bytes: u64,
}

impl IndexManifest {
    pub fn new(description: Description, files: Vec<StoredFile>) -> Self {
        Self { format: if description.stores_text { FORMAT } else { 1 }, description, files }
    }
}

/// Reads the format number alone, since a later format may differ in everything else. A manifest
/// without one is left for its checksum to refuse.
pub fn check_format(json: &[u8]) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let format = serde_json::from_slice(json).map_or(FORMAT, |read: Versioned| read.format);
    ensure!(
        format <= FORMAT,
        "this index has format {format}, and this release reads formats up to {FORMAT}; use a \
         later mrp, or build the index again"
    );
    Ok(())
}
