"""Made-up measurements, in the layouts of ./course bench and of NVBench."""

import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

OURS = """\
Benchmark,Device,Device Name,Variant,Size,Block x,Block y,T,Skipped,Num Elements,FLOPs,Bytes,\
Samples,CPU Time (sec),Noise,GPU Time (sec),Noise,Elem/s (elem/sec),GlobalMem BW (bytes/sec),BWUtil
add,0,Big GPU,naive,1000,32,1,F32,No,1000,1000,8000,9,0.5,0.01,0.004,0.01,250000,2000000,0.02
add,0,Big GPU,naive,1000,256,1,F32,No,1000,1000,8000,9,0.5,0.01,0.002,0.01,500000,4000000,0.04
add,0,Big GPU,naive,100000,32,1,F32,No,100000,100000,800000,9,0.5,0.01,0.04,0.01,2500000,2e7,0.2
add,0,Big GPU,naive,100000,256,1,F32,No,100000,100000,800000,9,0.5,0.01,0.02,0.01,5000000,4e7,0.4
add,0,Big GPU,cublas,1000,,,F32,No,1000,1000,8000,9,0.5,0.01,0.001,0.01,1000000,8000000,0.08
add,0,Big GPU,cublas,100000,,,F32,No,100000,100000,800000,9,0.5,0.01,0.016,0.01,6250000,5e7,0.5
add,0,Big GPU,tuned,100000,128,1,F32,No,100000,100000,800000,9,0.5,0.01,0.01,0.01,1e7,8e7,0.8
add,1,Small CPU,cpu,1000,,,F32,No,1000,1000,8000,9,0.5,0.01,0.5,0.01,2000,16000,
"""

ESTIMATES = (
    OURS.splitlines()[0]
    + """,Estimated,Limited By
add,0,Big GPU (estimated),naive,1000,32,1,F32,No,1000,1000,8000,,,,0.001,,1e6,8e6,0.1,Yes,atomics
add,0,Big GPU (estimated),naive,100000,32,1,F32,No,1e5,1e5,8e5,,,,0.0125,,8e6,6.4e7,0.8,Yes,barriers
"""
)

# The second benchmark's own axis comes last, and a skipped row has no figures.
NVBENCH = """\
Benchmark,Device,Device Name,T,Items (pow2),Items,Width,Skipped,Reads (bytes),Samples,\
CPU Time (sec),Noise,GPU Time (sec),Noise,Elem/s (elem/sec),GlobalMem BW (bytes/sec),BWUtil,\
Samples,Batch GPU (sec),Side (pow2),Side
"Copy, flat",0,Big GPU,I32,2^10,1024,3,No,8,5,3.5e-05,0.5,2.5e-05,0.5,4.096e7,1.2e9,0.012,7,2e-05,,
"Copy, flat",0,Big GPU,I32,2^20,1048576,3,No,8,5,0.0035,0.5,0.0025,0.5,4.194e8,5e10,0.5,7,0.002,,
"Copy, flat",0,Big GPU,I32,2^22,4194304,3,No,8,5,0.0035,0.5,0.01,0.5,4.194e8,5e10,0.5,7,0.002,,
"Copy, flat",0,Big GPU,F64,2^10,1024,3,No,8,5,3.5e-05,0.5,5e-05,0.5,2.048e7,1.2e9,0.012,7,2e-05,,
Blur,0,Big GPU,,,,3,Yes,,,,,,,,,,,,2^1,2
Blur,0,Big GPU,,,,3,No,8,50,0.5,0.25,0.25,0.125,64,1e9,0.01,7,0.125,2^2,4
Blur,0,Big GPU,,,,5,No,8,50,0.5,0.25,0.5,0.125,32,1e9,0.01,7,0.375,2^2,4
Blur,0,Big GPU,,,,3,No,8,50,0.5,0.25,0.75,0.125,64,1e9,0.01,7,0.625,2^3,8
Blur,0,Big GPU,,,,3,No,8,50,0.5,0.25,1.5,0.125,64,1e9,0.01,7,1.125,2^4,16
"""


class FolderCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="mes résultats ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
