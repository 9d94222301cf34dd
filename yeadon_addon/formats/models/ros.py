"""A ROS 2 package: the URDF with `package://` meshes, and a launch file that shows it."""

from xml.etree.ElementTree import Element

from ...simulation.description import Description
from . import urdf
from .names import Target, identifier
from .text import Files, add, add_values, document, mesh_files
from .urdf import srdf

CONVENTIONS = urdf.CONVENTIONS

_NEEDED_TO_RUN = ("joint_state_publisher_gui", "robot_state_publisher", "ros2launch", "rviz2")

_CMAKE = """\
cmake_minimum_required(VERSION 3.8)
project({package} NONE)
find_package(ament_cmake REQUIRED)
install(DIRECTORY config launch meshes urdf DESTINATION share/${{PROJECT_NAME}})
ament_package()
"""

_LAUNCH = """\
from ament_index_python.packages import get_package_share_path
from launch import LaunchDescription
from launch_ros.actions import Node


def generate_launch_description():
    share = get_package_share_path("{package}")
    robot = {{"robot_description": (share / "urdf/{package}.urdf").read_text()}}
    view = ["-d", str(share / "config/display.rviz")]
    return LaunchDescription([
        Node(package="robot_state_publisher", executable="robot_state_publisher",
             parameters=[robot]),
        Node(package="joint_state_publisher_gui", executable="joint_state_publisher_gui"),
        Node(package="rviz2", executable="rviz2", arguments=view),
    ])
"""

_RVIZ = """\
Visualization Manager:
  Global Options:
    Fixed Frame: {root}
  Displays:
    - Class: rviz_default_plugins/RobotModel
      Name: {package}
      Enabled: true
      Description Topic:
        Value: /robot_description
        Durability Policy: Transient Local
  Tools:
    - Class: rviz_default_plugins/MoveCamera
  Views:
    Current:
      Class: rviz_default_plugins/Orbit
      Distance: 3
"""


def write(description: Description, target: Target) -> Files:
    """The package's files, in a folder named by `target`."""
    package = identifier(target.file)
    root = "world" if description.is_fixed else description.links[0].name
    files = {
        f"urdf/{package}.urdf": urdf.robot_text(
            description, package, f"package://{package}/meshes"
        ),
        f"config/{package}.srdf": srdf(description, package),
        "config/display.rviz": _RVIZ.format(package=package, root=root),
        "launch/display.launch.py": _LAUNCH.format(package=package),
        "package.xml": document(_manifest(package)),
        "CMakeLists.txt": _CMAKE.format(package=package),
        **mesh_files(description.links, "meshes", normals=True),
    }
    return {f"{target.file}/{name}": content for name, content in files.items()}


def _manifest(package: str) -> Element:
    """The package.xml. Its maintainer and license are required, and are the user's to fill in."""
    manifest = Element("package", format="3")
    add_values(manifest, name=package, version="1.0.0")
    add(manifest, "description", "A human with the mass properties of Yeadon's inertia model.")
    add(manifest, "maintainer", "Unspecified", email="unspecified@example.com")
    add_values(manifest, license="Unspecified", buildtool_depend="ament_cmake")
    for dependency in _NEEDED_TO_RUN:
        add(manifest, "exec_depend", dependency)
    add(add(manifest, "export"), "build_type", "ament_cmake")
    return manifest
