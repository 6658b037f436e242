package volumes

import (
	"context"
	"fmt"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/volume"
)

// detailKey names a region of a frame. The zero value is none.
type detailKey struct {
	frame  int
	region data.Box
}

// updateDetail uploads the region by itself while the whole volume is reduced.
func (v *View) updateDetail() {
	var key detailKey
	if v.GPU.Stride > 1 && v.Now.UseRegion && v.Now.Region != v.Data.Extent() {
		key = detailKey{v.GPU.Frame, v.Now.Region}
	}
	u, asked := v.upload, key
	if u.detailHeld != key && u.detailHeld != (detailKey{}) {
		asked = detailKey{} // first free the last region, so that the next has its memory
	}
	if v.Detail = nil; asked == (detailKey{}) && !u.detailUsed {
		return
	}
	detail := u.detail.OnGPU(v.dataset.Scope, asked, func(ctx context.Context, dev *engine.Device) (*volume.Volume, error) {
		if asked == (detailKey{}) {
			return nil, nil
		}
		return volume.UploadRegion(ctx, dev, v.Data, asked.frame, &asked.region)
	})
	if u.detailHeld, u.detailUsed = detail.Input, true; detail.Input == key {
		v.Detail = detail.Value
	} else if asked != key {
		v.env.Unfinished()
		v.env.Post(func() {})
	}
}

// Finest returns the best copy of the region's voxels, or of all if there is no region.
func (v *View) Finest() *volume.Volume {
	if v.Detail != nil {
		return v.Detail
	}
	return v.GPU
}

// Resolution says that a picture is reduced, or "" if it is not.
func (v *View) Resolution() string {
	if v.GPU.Stride == 1 {
		return ""
	}
	whole := fmt.Sprintf("1/%d resolution", v.GPU.Stride)
	switch {
	case v.Detail == nil:
		return whole + ": use the region box for more"
	case v.Detail.Stride == 1:
		return whole + ", full in the region"
	}
	return fmt.Sprintf("%s, 1/%d in the region", whole, v.Detail.Stride)
}
