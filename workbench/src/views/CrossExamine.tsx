import { useCallback } from "preact/hooks";
import {
  chooseFiles,
  compareWithOpenCase,
  comparison,
  OPEN_CASE,
  receive,
  verification,
} from "../case/opening";
import { files, tab } from "../case/state";
import type { Party, Suffix, Verification } from "../python/protocol";
import { thorough } from "../python/python";
import { DocumentPane } from "./DocumentPane";
import { Markup } from "./Markup";

function Comparison({ earlier, later }: { earlier: Party; later: Party }) {
  const make = useCallback(
    (suffix: Suffix) => thorough.ask("compare", { earlier, later, suffix }),
    [earlier, later],
  );
  const becoming = (next: typeof comparison.value) => () => {
    comparison.value = next;
  };
  const isOutdated = [earlier, later].some(
    (party) => party.kind === "case" && party.name === OPEN_CASE && party.files !== files.value,
  );
  return (
    <DocumentPane title="What has changed" make={make}>
      <p class="actions">
        <span>
          From <strong>{earlier.name}</strong> to <strong>{later.name}</strong>.
        </span>
        <button type="button" class="quiet" onClick={becoming({ earlier: later, later: earlier })}>
          The other way round
        </button>
        <button type="button" class="quiet" onClick={becoming(null)}>
          Close the comparison
        </button>
      </p>
      {isOutdated && (
        <p class="caution">The open case has been edited since this was made. Compare them again.</p>
      )}
      {later.name !== OPEN_CASE && earlier.name !== OPEN_CASE && (
        <p class="caution">The results beside this are those of the open case, and not of these two files.</p>
      )}
    </DocumentPane>
  );
}

function Outcome({ found }: { found: Verification & { name: string } }) {
  const askWhatIf = () => {
    tab.value = "What if";
  };
  return (
    <section class={`outcome ${found.verdict.replaceAll(" ", "-")}`} aria-label="The outcome" role="status">
      <p class="purpose">{found.name}</p>
      <h2>{found.outcome}</h2>
      <Markup html={found.html} />
      <p class="actions">
        <button type="button" class="primary" onClick={askWhatIf}>
          Ask “what if” of its case
        </button>
        {files.value !== found.files && <span>Its case has been edited here since.</span>}
      </p>
    </section>
  );
}

export function CrossExamine() {
  if (comparison.value) return <Comparison {...comparison.value} />;
  return (
    <div class="scrolling">
      {verification.value && <Outcome found={verification.value} />}
      <h2>Test the other side’s report</h2>
      <p class="purpose">
        Drop their report, as an .html file, anywhere on this page. It is made again from the case inside it
        and compared, and that case is opened for you to question. Their page itself is never shown or run.
      </p>
      <p class="actions">
        <button type="button" onClick={() => chooseFiles(receive)}>
          Choose a report
        </button>
      </p>
      <h2>See what has changed</h2>
      <p class="purpose">
        Drop two cases or reports together, to see each change between them and what it did to the ratio.
      </p>
      <p class="actions">
        <button type="button" onClick={() => chooseFiles(receive)}>
          Choose two files
        </button>
        <button type="button" onClick={() => chooseFiles(compareWithOpenCase)}>
          Compare a file with the open case
        </button>
      </p>
      <h2>Import a Bayesian network</h2>
      <p class="purpose">A file from Hugin (.net, .oobn) or GeNIe (.xdsl), or a .bif file, becomes a case.</p>
      <p class="actions">
        <button type="button" onClick={() => chooseFiles(receive)}>
          Choose a network
        </button>
      </p>
    </div>
  );
}
