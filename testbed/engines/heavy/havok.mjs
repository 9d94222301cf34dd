// Havok in Babylon.js, through the reference loader of KHR_physics_rigid_bodies, at 60 Hz.
// Bundle it with that loader under the name "reference-loader", beside its node_modules.
import { readFileSync } from "node:fs";
import * as B from "@babylonjs/core";
import HavokPhysics from "@babylonjs/havok";
import { GLTF2 } from "@babylonjs/loaders";
import { KHR_ImplicitShapes_Plugin, KHR_PhysicsRigidBodies_Plugin } from "reference-loader";

const RATE = 60;
const [file, gravity, seconds, ...names] = process.argv.slice(2);

const wasmBinary = readFileSync(
  new URL("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm", import.meta.url),
);
const scene = new B.Scene(new B.NullEngine());
scene.useRightHandedSystem = true;
const havok = new B.HavokPlugin(true, await HavokPhysics({ wasmBinary }));
scene.enablePhysics(new B.Vector3(0, -gravity, 0), havok);
GLTF2.GLTFLoader.RegisterExtension("KHR_implicit_shapes", (l) => new KHR_ImplicitShapes_Plugin(l));
GLTF2.GLTFLoader.RegisterExtension(
  "KHR_physics_rigid_bodies",
  (l) => new KHR_PhysicsRigidBodies_Plugin(l),
);
if (Number(gravity)) {
  const floor = B.MeshBuilder.CreateBox("floor", { width: 100, height: 1, depth: 100 }, scene);
  floor.position.y = -0.5;
  new B.PhysicsAggregate(floor, B.PhysicsShapeType.BOX, { mass: 0, restitution: 0 }, scene);
}
const options = { pluginExtension: ".glb", pluginOptions: { gltf: { skipMaterials: true } } };
await B.AppendSceneAsync(new Uint8Array(readFileSync(file)), scene, options);

function after(steps) {
  for (let step = 0; step < steps; step++) scene.getPhysicsEngine()._step(1 / RATE);
  const place = (name) => scene.getTransformNodeByName(name).computeWorldMatrix(true);
  return Object.fromEntries(names.map((name) => [name, place(name).getTranslation().asArray()]));
}
console.log(JSON.stringify({ start: after(0), end: after(Math.round(seconds * RATE)) }));
process.exit(0);
