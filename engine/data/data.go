// Package data holds the plain values that loaders produce and the engine uploads.
package data

import "unsafe"

// Kind says which views can show a dataset.
type Kind string

// The kinds of dataset.
const (
	KindVolume    Kind = "volume"
	KindTable     Kind = "table"
	KindEvents    Kind = "events"
	KindParticles Kind = "particles"
)

// Dataset is the decoded content of a file. It is not changed once loaded.
type Dataset interface {
	Kind() Kind
	// Summary describes the dataset in a few words, such as "256 × 256 × 180, uint8".
	Summary() string
	// Info lists the fields of `vitrine info`, apart from the kind.
	Info() []Field
}

// Field is one named fact about a dataset.
type Field struct {
	Name  string
	Value any
}

// Bytes returns the memory of values, which must hold no pointers.
func Bytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// View returns raw as values of type T, sharing its memory. Raw must be aligned for T.
func View[T any](raw []byte) []T {
	var one T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw)/int(unsafe.Sizeof(one)))
}
