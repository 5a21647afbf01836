"""Zoom and pan: how a photo's pixels map onto a view."""

from core import Box

MOST_ZOOM = 8.0
Point = tuple[float, float]


class Viewport:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._view: Point = (1, 1)
        self._zoom: float | None = None  # None while the whole photo is fitted in.
        self._centre: Point = (width / 2, height / 2)

    @property
    def fitted_scale(self) -> float:
        return min(self._view[0] / self.width, self._view[1] / self.height)

    @property
    def scale(self) -> float:
        return max(self._zoom or 0, self.fitted_scale)

    @property
    def zoomed(self) -> bool:
        return self.scale > self.fitted_scale

    def resize(self, width: int, height: int) -> None:
        self._view = (max(width, 1), max(height, 1))
        self.pan(0, 0)

    def zoom_to(self, scale: float, around: Point | None = None) -> None:
        """Zooms so that the spot under `around` (by default the centre) stays where it is."""
        around = around or (self._view[0] / 2, self._view[1] / 2)
        spot = self.to_photo(*around)
        scale = min(scale, max(MOST_ZOOM, 2 * self.fitted_scale))
        self._zoom = scale if scale > self.fitted_scale * 1.001 else None
        x, y = self.to_view(*spot)
        self.pan(around[0] - x, around[1] - y)

    def pan(self, right: float, down: float) -> None:
        def held(centre: float, view: float, photo: int) -> float:
            half = min(view / self.scale, photo) / 2
            return min(max(centre, half), photo - half)

        self._centre = (
            held(self._centre[0] - right / self.scale, self._view[0], self.width),
            held(self._centre[1] - down / self.scale, self._view[1], self.height),
        )

    def to_view(self, x: float, y: float) -> Point:
        return (
            (x - self._centre[0]) * self.scale + self._view[0] / 2,
            (y - self._centre[1]) * self.scale + self._view[1] / 2,
        )

    def to_photo(self, x: float, y: float) -> Point:
        return (
            (x - self._view[0] / 2) / self.scale + self._centre[0],
            (y - self._view[1] / 2) / self.scale + self._centre[1],
        )

    def box(self, corner: Point, opposite: Point) -> Box:
        """The part of the photo that lies between two points of the view."""
        xs, ys = zip(self.to_photo(*corner), self.to_photo(*opposite), strict=True)
        left, right = sorted(min(max(round(x), 0), self.width) for x in xs)
        top, bottom = sorted(min(max(round(y), 0), self.height) for y in ys)
        return Box(left, top, right - left, bottom - top)

    @property
    def visible(self) -> Box:
        return self.box((0, 0), self._view)
