package engine_test

import (
	"bytes"
	"errors"
	"image"
	"math/rand/v2"
	"testing"

	"vitrine/engine"
	"vitrine/engine/enginetest"
)

func TestRowsOfARectangleComeInEitherOrder(t *testing.T) {
	dev := enginetest.Device(t)
	const width, height = 900, 700 // more than is read at once
	texels := make([]byte, 4*width*height)
	_, _ = rand.NewChaCha8([32]byte{}).Read(texels)
	target, err := dev.NewTarget(engine.TargetDesc{Width: width, Height: height})
	if err != nil || target.Color.Write(texels) != nil {
		t.Fatal(err)
	}
	for _, fromTop := range []bool{false, true} {
		next := 5
		err = errors.Join(err, target.ReadRows(image.Rect(3, next, 2*width, 690), fromTop, func(y int, row []byte) {
			stored := y
			if fromTop {
				stored = height - 1 - y
			}
			if y != next || !bytes.Equal(row, texels[4*(stored*width+3):4*(stored+1)*width]) {
				t.Fatalf("row %d came for %d, or differs", y, next)
			}
			next++
		}))
		if err != nil || next != 690 {
			t.Error(next, err)
		}
	}
}
