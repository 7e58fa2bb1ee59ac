//! gridcast
