// Serves dist/ at the URL given, as a plain file server would: under a sub-path, with no special headers.

import { createServer } from "node:http";
import sirv from "sirv";

const { hostname, port, pathname } = new URL(process.argv[2]);
const files = sirv("dist", { dev: true });

createServer((request, response) => {
  if (!request.url.startsWith(pathname)) return response.writeHead(404).end();
  request.url = request.url.slice(pathname.length - 1);
  files(request, response);
}).listen(Number(port), hostname);
