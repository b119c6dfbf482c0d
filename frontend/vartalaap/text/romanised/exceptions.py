"""The few spellings that frequencies and spelling habits get wrong."""


def _table(entries: str) -> dict[str, str]:
    """Read entries of the form `word=spelling,spelling`."""
    pairs = (entry.split("=") for entry in entries.split())
    return {spelling: word for word, spellings in pairs for spelling in spellings.split(",")}


# Hindi wherever they stand. The English list has many of them, from names and social media.
ALWAYS_HINDI = _table("""
    है=hai हैं=hain,hein हूँ=hoon,hu,hoo का=ka की=ki,kee के=ke को=ko से=se ने=ne पे=pe या=ya और=aur भी=bhi
    जी=ji आप=aap कल=kal आज=aaj क्या=kya कब=kab हाँ=haan,haa,haanh नहीं=nahi,nahin,nhi,nahee तो=toh यह=yeh
    वह=woh,voh क्यों=kyun,kyon,kyu,kyo,kyoon क्योंकि=kyunki,kyuki,kyonki,kyoki,kyunke फिर=phir,fir
    ठीक=theek,thik अच्छा=accha,acha,achha,achcha बिल्कुल=bilkul ज़रूर=zaroor,zarur अरे=arre,arey,arrey
    नमस्ते=namaste,namastey नमस्कार=namaskar,namaskaar शुक्रिया=shukriya अलविदा=alvida
    धन्यवाद=dhanyavad,dhanyawad,dhanyavaad,dhanyawaad कृपया=kripya,kripaya,krupya,krupaya
    बहुत=bahut,bohot,bahot,bohut,bhot,bht,boht सुबह=subah,subha,subeh
""")

# Read this way in a Hindi clause, and no sign of one: they are irregular, or English words too.
IN_HINDI = _table("""
    में=me है=h के=k न=n आ=a सो=so अरे=are ओ=o हाँ=ha,han ना=na सुन=sun हट=hat पैर=pair बाद=bad बार=bar
    दूर=door मन=man बंद=band पेट=pet बीस=bees डाले=dale माँगो=mango आगे=age बनाना=banana पीने=pine
    छह=chhe,che,cheh,chheh छः=chhah गाँव=gaon,gaanv पाँव=paon सिंह=singh जगह=jaga वजह=waja,vaja
    रुपये=rupay,rupey,rupe,rupaiye गए=gay,ge नहीं=ni,nai कम=km चाहिए=chaiye,chaie,chahye साहब=saab,sahab
""")

# English even in a Hindi clause, though a Hindi word is spelt the same.
_ENGLISH = "our am we die film sim inch gram gel gem jam rum van tin aka pan salon jun ai lie ate thin pile"
ALWAYS_ENGLISH = frozenset(_ENGLISH.split())
