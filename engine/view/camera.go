// Package view holds cameras and colour maps. It needs no OpenGL.
package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Lens is the tangent of half the vertical field of view, which is about 28°.
const Lens = 0.25

// Camera is a perspective camera on a turntable whose axis is z.
// Screen positions run from -1 to 1 with y up, and aspect is the viewport's width over its height.
type Camera struct {
	Target    mgl64.Vec3 `json:"target"`
	Azimuth   float64    `json:"azimuth"`   // of the eye, in radians from +x toward +y
	Elevation float64    `json:"elevation"` // of the eye, in radians above the xy plane
	Distance  float64    `json:"distance"`
}

// DefaultCamera gives a three-quarter view of a face in RAS coordinates.
func DefaultCamera() Camera {
	return Camera{Azimuth: mgl64.DegToRad(128), Elevation: mgl64.DegToRad(14), Distance: 1}
}

// Basis returns the world directions of the screen's right, its top and the viewer.
func (c Camera) Basis() (right, up, toward mgl64.Vec3) {
	sinA, cosA := math.Sincos(c.Azimuth)
	sinE, cosE := math.Sincos(c.Elevation)
	right, toward = mgl64.Vec3{-sinA, cosA, 0}, mgl64.Vec3{cosE * cosA, cosE * sinA, sinE}
	return right, toward.Cross(right), toward
}

// Eye is where the camera stands.
func (c Camera) Eye() mgl64.Vec3 {
	_, _, toward := c.Basis()
	return c.Target.Add(toward.Mul(c.Distance))
}

// View maps the world to eye space, where the camera looks along -z.
func (c Camera) View() mgl64.Mat4 {
	eye := c.Eye()
	return mgl64.Mat3FromRows(c.Basis()).Mat4().Mul4(mgl64.Translate3D(-eye[0], -eye[1], -eye[2]))
}

// Projection maps eye space to clip space, keeping the depths from near to far.
func Projection(aspect, near, far float64) mgl64.Mat4 {
	return mgl64.Perspective(2*math.Atan(Lens), aspect, near, far)
}

// Orbit turns the scene as a drag of dx radians to the right and dy radians down would.
func (c Camera) Orbit(dx, dy float64) Camera {
	c.Azimuth = math.Remainder(c.Azimuth-dx, 2*math.Pi)
	c.Elevation = mgl64.Clamp(c.Elevation+dy, -math.Pi/2, math.Pi/2)
	return c
}

// Pan moves the scene to the right and down, by fractions of the viewport's height.
func (c Camera) Pan(dx, dy float64) Camera {
	c.Target = c.Target.Add(c.offset(-2*dx, 2*dy, 1).Mul(c.Distance))
	return c
}

// offset is how far a screen position lies from the line of sight, at a depth of 1.
func (c Camera) offset(x, y, aspect float64) mgl64.Vec3 {
	right, up, _ := c.Basis()
	return right.Mul(x * aspect * Lens).Add(up.Mul(y * Lens))
}

// ZoomAt magnifies by factor, keeping what is under the cursor in place.
func (c Camera) ZoomAt(factor, x, y, aspect float64) Camera {
	distance := mgl64.Clamp(c.Distance/factor, 1e-30, 1e30)
	c.Target = c.Target.Add(c.offset(x, y, aspect).Mul(c.Distance - distance))
	c.Distance = distance
	return c
}

// Fit centres a box and comes as close as shows all of it.
func (c Camera) Fit(lo, hi mgl64.Vec3, aspect float64) Camera {
	right, up, toward := c.Basis()
	half := hi.Sub(lo).Mul(0.5)
	c.Target, c.Distance = lo.Add(half), 0
	for i := range 8 {
		corner := half
		for axis := range corner {
			corner[axis] *= float64(i>>axis&1*2 - 1)
		}
		across := max(math.Abs(corner.Dot(right))/aspect, math.Abs(corner.Dot(up)))
		c.Distance = max(c.Distance, corner.Dot(toward)+across/Lens)
	}
	if c.Distance == 0 {
		c.Distance = 1
	}
	return c
}

// LookFrom moves the eye to one side of the target. From straight above or below, +y is up.
func (c Camera) LookFrom(direction mgl64.Vec3) Camera {
	level := math.Hypot(direction[0], direction[1])
	c.Azimuth, c.Elevation = math.Atan2(direction[1], direction[0]), math.Atan2(direction[2], level)
	if level == 0 {
		c.Azimuth = -c.Elevation
	}
	return c
}

// Project returns the screen position of a point, unless it is behind the eye.
func (c Camera) Project(world mgl64.Vec3, aspect float64) (x, y float64, ok bool) {
	p := mgl64.TransformCoordinate(world, c.View())
	if p[2] >= 0 {
		return 0, 0, false
	}
	return p[0] / (-p[2] * Lens * aspect), p[1] / (-p[2] * Lens), true
}

// Ray returns the eye and the unit direction through a screen position.
func (c Camera) Ray(x, y, aspect float64) (origin, direction mgl64.Vec3) {
	_, _, toward := c.Basis()
	return c.Eye(), c.offset(x, y, aspect).Sub(toward).Normalize()
}
