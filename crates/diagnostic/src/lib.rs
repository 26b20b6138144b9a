//! sources, places in them and error messages
