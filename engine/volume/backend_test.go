package volume

import (
	"testing"

	"vitrine/engine/enginetest"
)

func TestCalibrationRunsAndHoldsNothing(t *testing.T) {
	dev := enginetest.Device(t)
	if _, err := calibrate(dev); err != nil || dev.Usage().Objects != 0 {
		t.Errorf("%v; holding %+v", err, dev.Usage())
	}
}
