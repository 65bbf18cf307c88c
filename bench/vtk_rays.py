"""Times VTK's CPU ray caster on the job that cpu_rays.cpp has written to a folder."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import vtk


def make_volume(folder: Path, job: dict[str, Any]) -> Any:
    reader = vtk.vtkImageReader2()
    reader.SetFileName(str(folder / "voxels.raw"))
    reader.SetFileDimensionality(3)
    reader.FileLowerLeftOn()
    reader.SetDataScalarTypeToUnsignedChar()
    reader.SetDataExtent([end for size in job["size"] for end in (0, size - 1)])
    reader.SetDataSpacing(job["spacing"])
    reader.Update()

    mapper = vtk.vtkFixedPointVolumeRayCastMapper()
    mapper.SetInputData(reader.GetOutput())
    mapper.AutoAdjustSampleDistancesOff()
    mapper.LockSampleDistanceToInputSpacingOff()
    mapper.SetImageSampleDistance(1)
    mapper.SetSampleDistance(job["step"])

    colours, opacities = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, (red, green, blue, opacity) in enumerate(job["materials"]):
        colours.AddRGBPoint(value, red, green, blue)
        opacities.AddPoint(value, opacity)

    volume = vtk.vtkVolume()
    volume.SetMapper(mapper)
    look = volume.GetProperty()
    look.SetColor(colours)
    look.SetScalarOpacity(opacities)
    look.SetScalarOpacityUnitDistance(job["step"])
    look.SetInterpolationTypeToLinear()
    look.ShadeOn()
    return volume


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    renderer, window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
    renderer.AddVolume(make_volume(folder, job))
    window.AddRenderer(renderer)
    window.SetSize(job["pixels"])
    window.SetMultiSamples(0)
    camera = renderer.GetActiveCamera()
    camera.ParallelProjectionOn()
    times = []
    # The first frame also works out the gradients, so it is left out.
    for view in job["views"][:1] + job["views"]:
        camera.SetPosition(view["position"])
        camera.SetFocalPoint(view["target"])
        camera.SetViewUp(view["up"])
        camera.SetParallelScale(view["half_height"])
        renderer.ResetCameraClippingRange()
        start = time.perf_counter()
        window.Render()
        times.append(1000 * (time.perf_counter() - start))
    (folder / "times.json").write_text(json.dumps(times[1:]))


main(Path(sys.argv[1]))
