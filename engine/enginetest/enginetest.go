// Package enginetest gives tests a device.
package enginetest

import (
	"testing"

	"vitrine/engine"
)

// Device opens a headless device for the length of a test, with options if any are given.
// It belongs to the test's goroutine, so each subtest opens its own, and one is open at a time.
func Device(t testing.TB, options ...engine.Options) *engine.Device {
	t.Helper()
	dev, err := engine.Open(append(options, engine.Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Finish(); err != nil {
			t.Error(err)
		}
		dev.Close()
	})
	return dev
}
