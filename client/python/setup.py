"""Takes the version and the wire API from the repository around this folder."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[2]


class BuildWithProtos(build_py):  # type: ignore[misc]
    """Compiles to descriptors, which unlike generated modules suit every release of protobuf."""

    def run(self) -> None:
        super().run()
        protoc = ["protoc"] if shutil.which("protoc") else [sys.executable, "-mgrpc_tools.protoc"]
        output = Path(self.build_lib).resolve() / "curvegp" / "service.binpb"
        flags = ["-I.", "--include_imports", f"--descriptor_set_out={output}"]
        subprocess.run(
            [*protoc, *flags, "curvegp/v1/service.proto"], cwd=ROOT / "proto", check=True
        )


setup(
    version=re.findall(r"project\(curvegp VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithProtos},
)
